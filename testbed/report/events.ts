import type { CoreV1Event, EventsV1Event } from '@kubernetes/client-node';
import type { EventRecord } from './report.ts';

/** The row for an Event that the API server has just stored, from its reply in either of the two Event APIs. */
export function eventIn(reply: string): EventRecord {
  const event: Partial<CoreV1Event & EventsV1Event> = JSON.parse(reply);
  const { kind = '', name = '' } = event.involvedObject ?? event.regarding ?? {};
  const { type = '', reason = '' } = event;
  return { at: Date.now(), type, reason, kind, name, message: event.message ?? event.note ?? '' };
}
