import * as z from 'zod/mini';
import { deleteTags } from '../aws/group-writes.ts';
import { ROTATION_TAGS } from '../contract.ts';
import { abortAt } from '../pass/scope.ts';
import { listSome } from '../text.ts';
import type { End } from './conclude.ts';

const forgetting = z.strictObject({ forget: z.array(z.string()) });

/** Removes the tag of a tried template from the groups that a deployment has let go, if that is what the input asks. */
export async function forgetTemplates(input: unknown, endsAt: number): Promise<End | undefined> {
  const groups = forgetting.safeParse(input).data?.forget;
  if (!groups) return undefined;
  const signal = abortAt(endsAt);
  for (const group of groups) await deleteTags(group, [ROTATION_TAGS.tried], signal);
  return { outcome: 'ignored', message: `Only removed the tag ${ROTATION_TAGS.tried} from ${listSome(groups)}.` };
}
