description: An entry's drain.replaceFirst reaches the drains of its groups
config: { clusterName: demo, groups: [{ tags: { team: a }, drain: { replaceFirst: true } }, { tags: { team: b } }] }
groups: [{ name: workers, tags: { team: a } }, { name: plain, tags: { team: b } }]
instances: [{ id: i-0a, node: a }, { id: i-0b, node: b, group: plain, spare: true }]
manifests: [../manifests/single.yaml]
timeline:
  - { at: 0s, terminate: i-0a }
  - { at: 2m, join: i-0c, node: c }
  - { at: 130s, terminate: i-0b }
expect:
  pods:
    - { where: { node: a }, count: 1, each: { releasedAt: { not: null } } }
    - { where: { node: b }, count: 1, each: { releasedAt: null, signalledBy: eviction } }
  outages: [{ count: 1, each: { from: { min: 130 } } }]
