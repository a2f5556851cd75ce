// What a tap means while earlier ones still wait, so that the page is behind what the player has in mind.

import { heldUp } from "./notice.js";
import { ownKeys, standingTaps } from "./outbox.js";

export function asMeant(url, body) {
  const [, battle, verb] = url.match(/^(\/api\/battles\/\w+)\/(\w+)$/) ?? [];
  if (!battle) return body;
  const earlier = standingTaps().filter((tap) => tap.url.startsWith(`${battle}/`));
  // Until the player has been told that taps are waiting, a second End turn is impatience, and means the same turn.
  if (body.kind === "end-turn" && heldUp()) {
    const ended = earlier.findLast((tap) => tap.body.kind === "end-turn");
    return ended ? { ...body, turn: Math.max(body.turn, ended.body.turn + 1) } : body;
  }
  if (!("revision" in body)) return body;
  // An undo names the player's last tap where it can, so that it holds whatever other phones have done meanwhile.
  const last = earlier.findLast((tap) => tap.url !== `${battle}/undo`);
  if (verb === "undo" && last && last.url !== `${battle}/redo`) return { of: last.key, also: [] };
  return { ...body, own: ownKeys() };
}
