import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Eks } from '../aws/eks.ts';
import { listen } from '../loopback.ts';
import type { World } from '../world.ts';

/** Answers the API server's TokenReviews as EKS would, and resolves with its URL. */
export async function startTokenWebhook(world: World, eks: Eks, resources: AsyncDisposableStack): Promise<string> {
  const server = createServer((request, response) => {
    const answer = async (): Promise<void> => {
      const review = (await json(request)) as { spec: { token: string } };
      const verdict = eks.authenticate(review.spec.token);
      if ('error' in verdict) world.recorder.sayOnce('EKS', `refuses a token: ${verdict.error}`);
      const status = 'error' in verdict ? { authenticated: false } : { authenticated: true, user: verdict };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ ...review, status }));
    };
    world.activity.spawn(answer());
  });
  return `http://${await listen(server, resources)}`;
}
