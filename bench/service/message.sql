-- For pgbench: the rows that one message and its stock reply store, in a commit of their own.
\set user random(1, 64)
BEGIN;
INSERT INTO world_npc.pairs(state, user_id, npc_id, last_number) VALUES(-1 - :client_id, int8send(:user), 'simao', 2)
  ON CONFLICT(state, user_id, npc_id) DO UPDATE SET last_number = pairs.last_number + 2
  RETURNING state, id, last_number \gset
INSERT INTO world_npc.turns(state, pair, private, number, from_npc, stock, at, said, text)
  VALUES(:state, :id, false, :last_number::bigint - 1, false, false, 0, 0, 'Is there any news today?'),
        (:state, :id, false, :last_number, true, true, 0, 0, 'Good day to you. What can I do for you?');
INSERT INTO world_npc.holders VALUES(:state, int8send(:user), 2)
  ON CONFLICT(state, user_id) DO UPDATE SET turns = holders.turns + 2;
COMMIT;
