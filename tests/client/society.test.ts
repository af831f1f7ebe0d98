import assert from "node:assert/strict";
import { test } from "node:test";
import { Api, Feed, type NpcLearned } from "world-npc-client";
import { ADA_LIKES_BO, beside, eventually, hamlet, MINUTE, PATIENT, serve, token } from "../support/service.js";

test("a happening is seen, passed on, exported and forgotten", PATIENT, async (t) => {
  const { api, url } = await serve(t, { START_TIME: "2026-03-05T16:30" }, hamlet(t, ADA_LIKES_BO));
  const feed = new Feed(api);
  t.after(() => feed.close());
  const learned: NpcLearned[] = [];
  feed.on("npc_learned", (event) => learned.push(event));
  await feed.next("connected");

  const happeningId = "a/b?c";
  const theft = { happeningId, text: "{player} stole a sack.", about: "kim", liking: -60, importance: 10 };
  const started = await api.startHappening({ ...theft, ...(await beside(api, "npc_ada")), radius: 20 });
  assert.deepEqual(started, { happeningId, witnesses: ["npc_ada"] });
  await api.testTime({ advanceMs: 60 * MINUTE });
  await eventually(() => learned.length === 2);
  const { knowers } = await api.happening(happeningId);
  assert.deepEqual(
    knowers.map(({ npcId, source, fromNpcId }) => [npcId, source, fromNpcId]),
    [
      ["npc_ada", "saw", null],
      ["npc_bo", "told", "npc_ada"],
    ],
  );
  assert.deepEqual(
    learned.map(({ npcId, source, fromNpcId, at }) => ({ npcId, source, fromNpcId, at })),
    knowers,
  );
  assert.equal((await api.mind("npc_bo")).knows[0]?.happeningId, happeningId);
  const listed = [{ ...theft, spreads: true, invites: null }];
  assert.deepEqual((await api.happenings()).happenings, listed);
  assert.deepEqual((await api.exportMemory("kim")).happenings, listed);
  await assert.rejects(new Api({ url, token: token("kim") }).happening(happeningId), { code: "forbidden" });

  await api.forgetHappening(happeningId);
  await assert.rejects(api.happening(happeningId), { code: "not_found", status: 404 });
  assert.deepEqual((await api.mind("npc_bo")).knows, []);
});

test("the calendar gives the next events, and an invitation has guests and absentees", PATIENT, async (t) => {
  const calendar = `"calendar": {"seasons": [{"id": "wet", "name": "the rains", "days": 9}], "events": [
    {"id": "fair", "text": "A fair", "season": "wet", "day": 3, "start": "19:30", "end": "21:00",
     "locationId": "loc_well"}]}, "interactRadius"`;
  const { api } = await serve(t, {}, hamlet(t, ['"interactRadius"', calendar]));
  assert.deepEqual(await api.calendar(), {
    date: "2026-03-05",
    season: { id: "wet", name: "the rains", day: 1, days: 9 },
    events: [
      { id: "fair", text: "A fair", locationId: "loc_well", start: "2026-03-07T19:30", end: "2026-03-07T21:00" },
    ],
  });

  const invites = { locationId: "loc_well", start: "2026-03-06T17:00", end: "2026-03-06T19:00", hostId: "npc_ada" };
  const { happeningId } = await api.startHappening({ text: "Ada is giving a party.", witnesses: ["npc_ada"], invites });
  assert.deepEqual((await api.happening(happeningId)).guests, [{ npcId: "npc_ada", attends: true, reason: null }]);
  assert.deepEqual((await api.mind("npc_cy")).gatherings, [{ id: happeningId, attends: false, reason: "not_heard" }]);
});
