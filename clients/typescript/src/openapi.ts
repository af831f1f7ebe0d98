// Made by "scripts/web types" from service/documents/openapi.json. Do not edit.
export interface components {
    schemas: {
        Id: string;
        /** @description World time, in Unix milliseconds. */
        Instant: number;
        /**
         * @description ISO 8601 (without an offset: on the town's calendar), or Unix milliseconds.
         * @example 2026-03-05T08:00
         */
        Moment: string | number;
        /** @description [x, y] in pixels, with y down. */
        Point: [
            number,
            number
        ];
        Position: {
            mapId: string;
            x: number;
            y: number;
        };
        /** @enum {unknown} */
        Source: "model" | "fallback" | "program" | "game";
        Refusal: {
            /** @description Such as invalid_request, not_found, too_far or throttled. */
            code: string;
            message: string;
        };
        Problem: {
            /** @enum {unknown} */
            severity: "error" | "warning";
            code: string;
            file: string;
            line: number;
            column: number;
            message: string;
            hint: string;
        };
        ErrorReply: {
            error: components["schemas"]["Refusal"];
            problems?: components["schemas"]["Problem"][];
        };
        Ok: {
            /** @constant */
            ok: true;
        };
        ClockFields: {
            timeScale: number;
            dayLengthMinutes: number;
            paused: boolean;
            /** @description World time stands still, and `timeScale` is 0. */
            frozen: boolean;
            /** @description YYYY-MM-DD on the town's calendar. */
            date: string;
            /** @description HH:MM on the town's calendar. */
            time: string;
            /** @description Calendar milliseconds since midnight. */
            timeMs: number;
        };
        ClockReply: components["schemas"]["ClockFields"] & {
            now: components["schemas"]["Instant"];
        };
        /** @enum {unknown} */
        ActivityKind: "work" | "eat" | "social" | "leisure" | "rest" | "sleep";
        Activity: {
            /** @description HH:MM. */
            start: string;
            /** @description HH:MM. The last activity ends at 24:00. */
            end: string;
            /** @description Null for an NPC that a program drives. */
            locationId: string | null;
            locationName: string | null;
            kind: components["schemas"]["ActivityKind"];
            title: string;
        };
        Plan: {
            npcId: string;
            date: string;
            planSource: components["schemas"]["Source"];
            dailyGoal: string;
            activities: components["schemas"]["Activity"][];
            /** @description The model wrote it for an earlier day. */
            reused: boolean;
        };
        PlanReply: components["schemas"]["Plan"] & {
            fallbackReason: string | null;
        };
        Walk: {
            /** @constant */
            kind: "walk";
            /** @description Covered at constant speed. */
            path: components["schemas"]["Point"][];
            /**
             * @description Only for a member of a crowd.
             * @enum {unknown}
             */
            title?: "walk" | "roam" | "flee";
            startedAt: components["schemas"]["Instant"];
            endsAt: components["schemas"]["Instant"];
            errandId?: string;
        };
        Transition: {
            /** @constant */
            kind: "transition";
            from: components["schemas"]["Position"];
            to: components["schemas"]["Position"];
            startedAt: components["schemas"]["Instant"];
            endsAt: components["schemas"]["Instant"];
            errandId?: string;
        };
        Perform: {
            /** @constant */
            kind: "perform";
            x: number;
            y: number;
            locationId: string | null;
            activityKind: components["schemas"]["ActivityKind"] | "talk";
            title: string;
            /** @description In radians, if a program has turned the NPC. */
            heading?: number;
            startedAt: components["schemas"]["Instant"];
            endsAt: components["schemas"]["Instant"];
            errandId?: string;
        };
        Action: components["schemas"]["Walk"] | components["schemas"]["Transition"] | components["schemas"]["Perform"];
        /** @description An NPC that is in the town, as of now. */
        NpcView: {
            npcId: string;
            name: string;
            role: string;
            /** @constant */
            present: true;
            mapId: string;
            x: number;
            y: number;
            version: number;
            dailyGoal: string;
            /**
             * @description A member of a crowd is `ambient`. It cannot be talked to or steered.
             * @enum {unknown}
             */
            planSource: "model" | "fallback" | "program" | "game" | "ambient";
            /** @description Only for a member of a crowd: the id of its Dream object. */
            object?: string;
            /**
             * @description Only for a member of a crowd.
             * @enum {unknown}
             */
            gait?: "walk" | "hop";
            currentActivity: components["schemas"]["Activity"];
            activeAction: components["schemas"]["Action"];
            meta: unknown;
        };
        /** @description An NPC that has been taken away. */
        AbsentNpc: {
            npcId: string;
            name: string;
            role: string;
            /** @constant */
            present: false;
            mapId: null;
            x: null;
            y: null;
            version: null;
            dailyGoal: null;
            planSource: null;
            currentActivity: null;
            activeAction: null;
            meta: unknown;
        };
        NpcPage: {
            npcs: (components["schemas"]["NpcView"] | components["schemas"]["AbsentNpc"])[];
            total: number;
            next: number | null;
        };
        NpcSnapshot: components["schemas"]["ClockFields"] & {
            /** @constant */
            type: "npc_snapshot";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            worldId: string;
            npcs: components["schemas"]["NpcView"][];
        };
        NpcPlanChanged: components["schemas"]["Plan"] & {
            /** @constant */
            type: "npc_plan_changed";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
        };
        NpcActionStarted: {
            /** @constant */
            type: "npc_action_started";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            version: number;
            action: components["schemas"]["Action"];
        };
        NpcActionCompleted: {
            /** @constant */
            type: "npc_action_completed";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            version: number;
            /** @enum {unknown} */
            outcome: "done" | "interrupted";
            x: number;
            y: number;
        };
        NpcLeft: {
            /** @constant */
            type: "npc_left";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            /** @enum {unknown} */
            reason: "transition" | "presence" | "reload" | "view";
        };
        NpcEntered: {
            /** @constant */
            type: "npc_entered";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            /** @enum {unknown} */
            reason: "transition" | "presence" | "reload" | "view";
            npc: components["schemas"]["NpcView"];
        };
        /** @description An answer to a message. One that is repeated for a `requestId` is as it was stored, which may be without `emotion`, `gesture` and `act`. */
        SpokenAnswer: {
            /** @constant */
            type: "npc_spoke";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            /** @description To another resident, the `publicId` or null. */
            targetUserId: string | null;
            text: string;
            /** @description One of the world's `emotions`. */
            emotion?: string | null;
            /** @description A few words of stage direction. */
            gesture?: string | null;
            source: components["schemas"]["Source"];
            fallbackReason: string | null;
            requestId: string | null;
            private: boolean;
            /** @description The model's stream broke after some of it was shown. */
            incomplete?: boolean;
            /** @description Null if there is none, and for other residents. */
            act?: components["schemas"]["Act"] | null;
        };
        NpcSpoke: WithRequired<components["schemas"]["SpokenAnswer"], "emotion" | "gesture" | "act">;
        NpcConversation: {
            /** @constant */
            type: "npc_conversation";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcIds: string[];
            locationId: string;
            source: components["schemas"]["Source"];
            lines: {
                npcId: string;
                text: string;
                delayMs: number;
            }[];
        };
        /** @description One step of a dialog tree, sent to its owner only. */
        NpcDialog: {
            /** @constant */
            type: "npc_dialog";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            targetUserId: string;
            speaker: string;
            title: string;
            node: string;
            /** @description Null once it is closed. */
            line: string | null;
            choices: {
                choice: number;
                text: string;
            }[];
            ends: boolean;
            entered: number;
            /** @description Why the conversation is over, if it is. */
            closed: ("end" | "quit" | "left" | "interrupted" | "reload" | "idle") | null;
            requestId: string | null;
        };
        /** @description What a dialog's or an act's `raise` sends, to backends only. */
        NpcDialogEvent: {
            /** @constant */
            type: "npc_dialog_event";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            name: string;
            userId: string;
            node: string;
        };
        /** @description What an NPC has done. An authored act's arguments are members too. */
        Act: {
            /** @description `follow`, `lead`, `stop`, `meet` or an authored id. */
            name: string;
            locationId?: string;
            at?: components["schemas"]["Instant"];
        } & {
            [key: string]: string | number;
        };
        /** @description A kept event, to backends only. */
        NpcActed: {
            /** @constant */
            type: "npc_acted";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            userId: string;
            act: components["schemas"]["Act"];
        };
        /** @description How a promise ended. A kept event, to backends only. */
        NpcPromise: {
            /** @constant */
            type: "npc_promise";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            userId: string;
            locationId: string;
            /** @enum {unknown} */
            outcome: "kept" | "missed" | "broken";
        };
        OpenPromise: {
            /** @description In a resident's export. */
            npcId?: string;
            userId: string;
            locationId: string;
            at: components["schemas"]["Instant"];
        };
        Mind: {
            relations: {
                npcId: string;
                kind: string | null;
                liking: number;
                meetings: number;
            }[];
            knows: {
                happeningId: string;
                text: string;
                /** @enum {unknown} */
                source: "saw" | "told";
                fromNpcId: string | null;
                at: components["schemas"]["Instant"];
            }[];
            promises: components["schemas"]["OpenPromise"][];
            /** @description For the resident named by `userId`. */
            liking?: number;
            /** @description Today's calendar events, and the happenings that invite for today or later. */
            gatherings: {
                id: string;
                attends: boolean;
                reason: components["schemas"]["Absence"];
            }[];
        };
        /**
         * @description Why an NPC is not at a gathering. Null if it attends.
         * @enum {unknown}
         */
        Absence: "not_heard" | "heard_late" | "not_invited" | "dislikes_host" | "unwilling" | "away" | "cannot_reach" | "closed" | "fixed" | "working" | "asleep" | "other_gathering" | "errand" | null;
        /** @description Give either `witnesses`, or `mapId`, `x` and `y`. */
        NewHappening: {
            /** @description One sentence. `{player}` stands for `about`. */
            text: string;
            happeningId?: components["schemas"]["Id"];
            witnesses?: components["schemas"]["Id"][];
            mapId?: components["schemas"]["Id"];
            x?: number;
            y?: number;
            /** @description By default, twice the world's `interactRadius`. */
            radius?: number;
            /** @description 5 by default. */
            importance?: number;
            /** @description True by default. */
            spreads?: boolean;
            about?: components["schemas"]["Id"];
            liking?: number;
            invites?: {
                locationId: components["schemas"]["Id"];
                start: components["schemas"]["Moment"];
                end: components["schemas"]["Moment"];
                hostId?: components["schemas"]["Id"];
            };
            requestId?: components["schemas"]["Id"];
        };
        Happening: {
            happeningId: string;
            text: string;
            importance: number;
            spreads: boolean;
            about: string | null;
            liking: number;
            invites: {
                locationId: string;
                /** @description On the town's calendar, as 2026-03-05T17:00. */
                start: string;
                /** @description On the town's calendar, as 2026-03-05T17:00. */
                end: string;
                hostId: string | null;
            } | null;
        };
        Knower: {
            npcId: string;
            /** @enum {unknown} */
            source: "saw" | "told";
            fromNpcId: string | null;
            at: components["schemas"]["Instant"];
        };
        HappeningReply: components["schemas"]["Happening"] & {
            /** @description In the order of learning. */
            knowers: components["schemas"]["Knower"][];
            /** @description If it invites: the first 1,000 knowers, as things stand. */
            guests: {
                npcId: string;
                attends: boolean;
                reason: components["schemas"]["Absence"];
            }[];
        };
        Calendar: {
            date: string;
            season: {
                id: string;
                name: string;
                day: number;
                days: number;
            } | null;
            /** @description The next time of each, the soonest first. */
            events: {
                id: string;
                text: string;
                locationId: string;
                /** @description On the town's calendar, as 2026-03-05T17:00. */
                start: string;
                /** @description On the town's calendar, as 2026-03-05T17:00. */
                end: string;
            }[];
        };
        /** @description To backends only. A `told` has the `at` of the `npc_conversation` in which it was told. */
        NpcLearned: {
            /** @constant */
            type: "npc_learned";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            npcId: string;
            happeningId: string;
            /** @enum {unknown} */
            source: "saw" | "told";
            fromNpcId: string | null;
        };
        /** @description Each declared flag, by name. */
        Flags: {
            [key: string]: number | boolean;
        };
        /** @description The flags to set, by name, and perhaps a `requestId`. */
        FlagChanges: {
            requestId?: components["schemas"]["Id"];
        } & {
            [key: string]: number | boolean | string;
        };
        Saying: {
            /** @description Said as it is. */
            text?: string;
            /** @description In place of `text`: a direction for the model. */
            prompt?: string;
            /** @description Whom it is said to. The NPC remembers it. */
            userId?: components["schemas"]["Id"];
            private?: boolean;
            requestId?: components["schemas"]["Id"];
        };
        /** @description What happens on a map. Later releases add types: ignore those that you do not know. */
        TownEvent: components["schemas"]["NpcSnapshot"] | components["schemas"]["NpcPlanChanged"] | components["schemas"]["NpcActionStarted"] | components["schemas"]["NpcActionCompleted"] | components["schemas"]["NpcLeft"] | components["schemas"]["NpcEntered"] | components["schemas"]["NpcSpoke"] | components["schemas"]["NpcConversation"] | components["schemas"]["NpcDialog"] | components["schemas"]["NpcDialogEvent"] | components["schemas"]["NpcActed"] | components["schemas"]["NpcPromise"] | components["schemas"]["SceneEvent"] | components["schemas"]["NpcLearned"];
        EventPage: {
            events: components["schemas"]["TownEvent"][];
            next: number;
        };
        /** @description Provisional text. The `npc_spoke` that follows replaces it. */
        NpcSpeaking: {
            /** @constant */
            type: "npc_speaking";
            npcId: string;
            delta: string;
            requestId: string | null;
        };
        NpcInteractionError: {
            /** @constant */
            type: "npc_interaction_error";
            /** @description Such as invalid_request, not_found, too_far or throttled. */
            code: string;
            message: string;
            requestId: string | null;
        };
        /** @description What the gateway sends on a WebSocket. */
        GatewayMessage: components["schemas"]["TownEvent"] | components["schemas"]["NpcSpeaking"] | components["schemas"]["NpcInteractionError"] | {
            /** @constant */
            type: "login_ok";
            userId: string;
            worldId: string;
            at: components["schemas"]["Instant"];
        } | {
            /** @constant */
            type: "pong";
            at: components["schemas"]["Instant"];
            requestId: string | null;
        };
        /** @enum {unknown} */
        Purpose: "plan" | "replan" | "dialogue" | "encounter" | "summary";
        Status: components["schemas"]["ClockReply"] & {
            worldId: string;
            /** @enum {unknown} */
            env: "development" | "production";
            lagMs: number;
            plannerConfigured: boolean;
            dialogueConfigured: boolean;
            socialEnabled: boolean;
            pendingPlans: number;
            pendingConversations: number;
            npcCount: number;
            residentCount: number;
            plans: {
                model: number;
                fallback: number;
            };
            /** @description Of the model's plans. */
            reusedPlans: number;
            model: {
                calls: number;
                failures: number;
                tokensToday: number;
                lastError: string | null;
                inFlight: number;
                queued: number;
                paused: boolean;
                downgrades: string[];
                missingSettings: string[];
                /** @description 0 means no cap. */
                dailyTokenBudget: number;
                backgroundTokensLeft: number | null;
                tokensByPurpose: {
                    plan: number;
                    replan: number;
                    dialogue: number;
                    encounter: number;
                    summary: number;
                };
            };
            fallbacks: {
                purpose: components["schemas"]["Purpose"];
                reason: string;
                count: number;
            }[];
            storage: {
                ok: boolean;
                persistent: boolean;
                lastError: string | null;
                turns: number;
                turnLimit: number;
            };
            encounters: {
                npcIds: string[];
                locationId: string;
                mapId: string;
                at: components["schemas"]["Instant"];
                source: components["schemas"]["Source"];
            }[];
            /** @description The first 100. */
            npcs: components["schemas"]["NpcView"][];
        };
        TownMap: {
            id: string;
            name: string;
            nodes: {
                id: string;
                x: number;
                y: number;
            }[];
            edges: [
                string,
                string
            ][];
            obstacles: {
                polygon: components["schemas"]["Point"][];
            }[];
        };
        TownLocation: {
            id: string;
            name: string;
            description: string;
            tags: string[];
            mapId: string;
            nodes: string[];
            open?: [
                string,
                string
            ];
            meta: unknown;
        };
        World: {
            worldId: string;
            id: string;
            name: string;
            language: string;
            timezone: string;
            interactRadius: number;
            /** @enum {unknown} */
            speech: "public" | "private";
            clock?: {
                dayLengthMinutes: number;
            };
            maps: components["schemas"]["TownMap"][];
            portals: {
                from: string;
                to: string;
                seconds: number;
            }[];
            locations: components["schemas"]["TownLocation"][];
            topics: {
                id: string;
                label: string;
                keywords: string[];
                locations: string[];
            }[];
        };
        /** @description [x, y, z] in metres, with y up. */
        Vec3: [
            number,
            number,
            number
        ];
        /** @description A game's own name for a player or an enemy. */
        GameId: string | number;
        /** @enum {unknown} */
        Phase: "build_up" | "sustain" | "fade" | "relax";
        /** @enum {unknown} */
        Stage: "idle" | "quiet" | "horde" | "done";
        /** @description One that is left out takes the service's default. */
        DirectorRuleChanges: {
            peakPerPlayer?: number;
            buildUpPerPlayer?: number;
            relaxPerPlayer?: number;
            absoluteCap?: number;
            spawnBurst?: number;
            peakStress?: number;
            relaxBreakStress?: number;
            sustainSeconds?: number;
            fadeSeconds?: number;
            relaxSeconds?: number;
            relaxDistance?: number;
            spawnAhead?: number;
            spawnMinDistance?: number;
            spawnMaxDistance?: number;
            behindFraction?: number;
            spawnInterval?: number;
            reclaimInterval?: number;
            spawnOutOfSight?: boolean;
            thinSpawnPoints?: boolean;
            stressDecay?: number;
            stressPerThreat?: number;
            stressPerDamage?: number;
            stressThreatRadius?: number;
            stressFromWorstPlayer?: boolean;
            enabled?: boolean;
        };
        /** @description Every rule, as it is in force. */
        DirectorRules: WithRequired<components["schemas"]["DirectorRuleChanges"], "peakPerPlayer" | "buildUpPerPlayer" | "relaxPerPlayer" | "absoluteCap" | "spawnBurst" | "peakStress" | "relaxBreakStress" | "sustainSeconds" | "fadeSeconds" | "relaxSeconds" | "relaxDistance" | "spawnAhead" | "spawnMinDistance" | "spawnMaxDistance" | "behindFraction" | "spawnInterval" | "reclaimInterval" | "spawnOutOfSight" | "thinSpawnPoints" | "stressDecay" | "stressPerThreat" | "stressPerDamage" | "stressThreatRadius" | "stressFromWorstPlayer" | "enabled">;
        /** @description One that is left out takes the service's default. */
        WaveRuleChanges: {
            /** @enum {unknown} */
            style?: "rounds" | "cycle" | "clock";
            count?: number;
            firstQuietSeconds?: number;
            quietSeconds?: number;
            hordeSeconds?: number;
            waveBase?: number;
            wavePerPlayer?: number;
            growth?: number;
            growthAccel?: number;
            releaseBase?: number;
            releaseGrowth?: number;
            overtimeSeconds?: number;
            stragglerCount?: number;
            stragglerSeconds?: number;
            twilightSeconds?: number;
        };
        /** @description Every rule, as it is in force. */
        WaveRules: WithRequired<components["schemas"]["WaveRuleChanges"], "style" | "count" | "firstQuietSeconds" | "quietSeconds" | "hordeSeconds" | "waveBase" | "wavePerPlayer" | "growth" | "growthAccel" | "releaseBase" | "releaseGrowth" | "overtimeSeconds" | "stragglerCount" | "stragglerSeconds" | "twilightSeconds">;
        DirectorSetup: {
            rules?: components["schemas"]["DirectorRuleChanges"];
            /** @description Kinds of enemy, ordered in turn. */
            population?: string[];
            spawnPoints?: components["schemas"]["Vec3"][];
            route?: components["schemas"]["Vec3"][];
            /** @description Change only what is given, and go on with the match. */
            keepState?: boolean;
            requestId?: components["schemas"]["Id"];
        };
        PlayerReport: {
            id: components["schemas"]["GameId"];
            position: components["schemas"]["Vec3"];
            /** @description From 0 to 1. */
            health?: number;
        };
        EnemyReport: {
            id: components["schemas"]["GameId"];
            position: components["schemas"]["Vec3"];
            /** @description A switch, or a player's id. */
            targeting?: boolean | string | number | null;
            orderId?: components["schemas"]["Id"];
        };
        DirectorReport: {
            /** @description Seconds since the last tick. */
            dt: number;
            players?: components["schemas"]["PlayerReport"][];
            forget?: components["schemas"]["GameId"][];
            /** @description All that live. */
            enemies?: components["schemas"]["EnemyReport"][];
            /** @description Orders that the game will not carry out. */
            refused?: components["schemas"]["Id"][];
            /** @description Indexes of the spawn points that a player sees. */
            seen?: number[];
            /** @description Makes a retry safe. */
            requestId?: components["schemas"]["GameId"];
        };
        Pace: {
            phase: components["schemas"]["Phase"];
            stress: number;
            travel: number;
            target: number;
            /** @description Living enemies and pending orders. */
            alive: number;
        };
        DirectorSummary: components["schemas"]["Pace"] & {
            id: string;
            time: number;
            enemies: number;
            playerCount: number;
        };
        Director: components["schemas"]["DirectorSummary"] & {
            phaseSeconds: number;
            pendingOrders: number;
            usablePoints: number;
            spawned: number;
            spawnedBehind: number;
            refusedPlacements: number;
            refusedOrders: number;
            expiredOrders: number;
            players: {
                id: string;
                position: components["schemas"]["Vec3"];
                health: number;
                stress: number;
                travel: number;
            }[];
            rules: components["schemas"]["DirectorRules"];
            population: string[];
            spawnPoints: components["schemas"]["Vec3"][];
            route: components["schemas"]["Vec3"][];
        };
        DirectorEvent: {
            /** @constant */
            type: "phase_changed";
            from: components["schemas"]["Phase"];
            to: components["schemas"]["Phase"];
        } | {
            /** @constant */
            type: "wave_spawned";
            position: components["schemas"]["Vec3"];
            placed: number;
        };
        SpawnOrder: {
            orderId: string;
            kind: string;
            position: components["schemas"]["Vec3"];
        };
        DirectorTick: components["schemas"]["Pace"] & {
            spawns: components["schemas"]["SpawnOrder"][];
            reclaim: components["schemas"]["GameId"][];
            events: components["schemas"]["DirectorEvent"][];
        };
        DirectorSample: {
            time: number;
            phase: components["schemas"]["Phase"];
            stress: number;
            target: number;
            enemies: number;
        };
        WaveSetup: {
            rules?: components["schemas"]["WaveRuleChanges"];
            players?: number;
            requestId?: components["schemas"]["Id"];
        };
        WaveReport: {
            /** @description Those taken that could not be spawned. */
            giveBack?: number;
            /** @description The wave that those given back came from. */
            giveBackIndex?: number;
            /** @description Seconds since the last tick. */
            dt: number;
            /** @description Includes those taken that have yet to appear. */
            alive?: number;
            players?: number;
            /** @description The most that the game can spawn now. */
            take?: number;
            stop?: boolean;
            requestId?: components["schemas"]["GameId"];
        };
        /** @description `remaining`, `daylight` and `secondsLeft` are -1 where the style or stage has no such thing. */
        WaveStatus: {
            stage: components["schemas"]["Stage"];
            index: number;
            budget: number;
            sent: number;
            overtime: boolean;
            remaining: number;
            strength: number;
            daylight: number;
            secondsLeft: number;
        };
        WaveSchedule: components["schemas"]["WaveStatus"] & {
            id: string;
            stageSeconds: number;
            players: number;
            alive: number;
            owed: number;
            idleSeconds: number;
            rules: components["schemas"]["WaveRules"];
        };
        WaveEvent: {
            /** @constant */
            type: "stage_changed";
            stage: components["schemas"]["Stage"];
            index: number;
        } | {
            /** @constant */
            type: "finished";
        };
        WaveTick: components["schemas"]["WaveStatus"] & {
            taken: number;
            events: components["schemas"]["WaveEvent"][];
        };
        NewNotice: {
            text: string;
            tags?: string[];
            until?: components["schemas"]["Moment"];
            mapId?: string;
            closes?: string[];
            noticeId?: components["schemas"]["Id"];
            requestId?: components["schemas"]["Id"];
        };
        Notice: {
            noticeId: string;
            text: string;
            tags: string[];
            until: string | null;
            mapId: string | null;
            closes: string[];
        };
        /** @description It needs exactly one of `locationId`, `point` and `follow`. */
        Errand: {
            /** @example loc_pier */
            locationId?: string;
            /** @description It goes to the nearest point of the graph. */
            point?: components["schemas"]["Position"];
            /** @description A resident. */
            follow?: components["schemas"]["Id"];
            /** @description It keeps to its plan until it must set out. */
            arriveBy?: components["schemas"]["Moment"];
            title: string;
            /** @description Calendar minutes from arrival. Without it, the errand lasts until it is cancelled. */
            minutes?: number;
            kind?: components["schemas"]["ActivityKind"];
            requestId?: components["schemas"]["Id"];
        };
        /** @description A tag such as es or zh-TW, in which the resident is answered. Empty for the town's own. */
        LanguageTag: string;
        Presence: {
            mapId: string;
            x: number;
            y: number;
            /** @description Cut to 64 characters. */
            name?: string;
            language?: components["schemas"]["LanguageTag"];
            /** @description What other residents see as `targetUserId`. Without one they see null. */
            publicId?: components["schemas"]["Id"];
            /** @description The resident is sent only the NPCs whose action comes this near. Left out, it stays. 0 is the whole map. */
            viewRadius?: number;
        };
        /** @description A null `mapId` takes the resident off the map. */
        PresenceEntry: {
            userId: components["schemas"]["Id"];
        } & (components["schemas"]["Presence"] | {
            mapId: null;
        });
        PresenceResult: {
            userId: string | null;
            ok: boolean;
            error?: components["schemas"]["Refusal"];
        };
        Interaction: {
            /** @description A backend must say whom it acts for. */
            userId?: components["schemas"]["Id"];
            message?: string;
            /** @description A repeated one gets the first answer, so a call can be retried safely. */
            requestId?: components["schemas"]["Id"];
            private?: boolean;
            wait?: boolean;
            presence?: components["schemas"]["Presence"];
            /** @description What the game knows of this resident. Only from a backend. It makes the reply private by default. */
            facts?: string;
        };
        DialogPick: {
            /** @description 1 to 9 among the choices shown; 0 passes an end node; -1 quits. */
            choice: number;
            /** @description That of the `npc_dialog` being answered. Required unless quitting. */
            entered?: number;
            /** @description Required from a backend. */
            userId?: components["schemas"]["Id"];
            requestId?: components["schemas"]["Id"];
        };
        Account: {
            credits: number;
            satiety: number;
            goods: components["schemas"]["Goods"];
            /** @description How many goods the bag holds. */
            capacity: number;
            task?: components["schemas"]["Task"];
            /** @description By map. */
            record?: {
                [key: string]: {
                    completed: components["schemas"]["Goods"];
                    sharedMeals: components["schemas"]["Goods"];
                    milestones: string[];
                };
            };
        };
        /** @description Amounts to add, which may be negative. All or nothing. */
        AccountChange: {
            credits?: number;
            goods?: {
                [key: string]: number;
            };
            requestId?: components["schemas"]["Id"];
        };
        Goods: {
            [key: string]: number;
        };
        /** @description Work, a delivery, a repair or a shared meal that is under way. */
        Task: {
            mapId: string;
            /** @enum {unknown} */
            kind: "work" | "delivery" | "repair" | "shared_meal";
            taskId: string;
            /** @description The one that pays. */
            market: string | null;
            /** @description Null until the work itself has begun. */
            endsAt: number | null;
            escrow: {
                credits: number;
                goods: components["schemas"]["Goods"];
            };
            /** @description What a repair has claimed. */
            target?: components["schemas"]["Struck"];
            /** @description A shared meal's guest. */
            npcId?: string;
        };
        /** @description One move of a vehicle. Speeds are in pixels a second. */
        VehicleMove: {
            from: components["schemas"]["Point"];
            to: components["schemas"]["Point"];
            velocity: components["schemas"]["Point"];
            /** @default 11 */
            radius?: number;
            /** @default 14 */
            height?: number;
            requestId?: components["schemas"]["Id"];
        };
        Struck: {
            placementId: string;
            zone: string | null;
            x: number;
            y: number;
            radius: number;
        };
        /** @description An object, or a zone of one, that a hit can take away. */
        Prop: components["schemas"]["Struck"] & {
            /** @enum {unknown} */
            mode: "break" | "topple";
        };
        /** @description `z` is the height above the ground, and `up` the speed upward. */
        Flying: {
            x: number;
            y: number;
            z: number;
            velocity: components["schemas"]["Point"];
            up: number;
        };
        Triple: [
            number,
            number,
            number
        ];
        /** @description A piece of debris. */
        Piece: components["schemas"]["Flying"] & {
            index: number;
            /** @description In radians a second, about its own axes. */
            spin: components["schemas"]["Triple"];
            /** @description Along its own axes. */
            size: components["schemas"]["Triple"];
            /** @description Its own axes, each as [x, y, z]. */
            axes: [
                components["schemas"]["Triple"],
                components["schemas"]["Triple"],
                components["schemas"]["Triple"]
            ];
        };
        Hit: components["schemas"]["Struck"] & ({
            /** @constant */
            mode: "break";
            /** @enum {unknown} */
            pattern: "scatter" | "splinter" | "crumble";
            direction: components["schemas"]["Point"];
            lifetimeMs: number;
            pieces: components["schemas"]["Piece"][];
        } | {
            /** @constant */
            mode: "topple";
            hinge: components["schemas"]["Point"];
            angle: number;
            durationMs: number;
            direction: components["schemas"]["Point"];
            lifetimeMs: number;
            pieces: components["schemas"]["Piece"][];
        } | {
            /** @constant */
            mode: "bounce";
            pieces: [
                components["schemas"]["Flying"] & {
                    /** @constant */
                    index: 0;
                    radius: number;
                }
            ];
        });
        Market: {
            label: string;
            npcId: string;
            x: number;
            y: number;
            radius: number;
            open: boolean;
            staffed: boolean;
            goods: components["schemas"]["Goods"];
            /** @description Of the goods that it trades in. */
            prices: components["schemas"]["Goods"];
        };
        Scene: {
            mapId: string;
            seq: number;
            at: components["schemas"]["Instant"];
            damage: (components["schemas"]["Prop"] & {
                brokenAt: components["schemas"]["Instant"];
            })[];
            debris: (components["schemas"]["Piece"] & {
                placementId: string;
                zone: string | null;
                scale: number;
                settled: boolean;
            })[];
            balls: (components["schemas"]["Flying"] & {
                placementId: string;
                radius: number;
                moving: boolean;
            })[];
            markets: {
                [key: string]: components["schemas"]["Market"];
            };
        };
        /** @description A Dream object that stands where the scene put it. */
        Fixture: {
            placementId: string;
            object: string;
            label: string;
            x: number;
            y: number;
            /** @description In radians, from +x towards +y. */
            heading: number;
            /** @description Of the disc around its parts. */
            radius: number;
        };
        /** @description Birds that a client flies by itself, within an ellipse around `x` and `y`. */
        Flock: {
            flockId: string;
            object: string;
            label: string;
            x: number;
            y: number;
            radius: components["schemas"]["Point"];
            count: number;
            altitude: number;
            speed: number;
            seed: number;
            flapHz: number;
            flapDeg: number;
        };
        /** @description What only an edit changes. */
        SceneLayout: {
            /** @description All that furnishing made. One that is `ambient` is a member of the crowd, at its start, and one that is `controllable` is also in `parked`. */
            instances: (components["schemas"]["Fixture"] & {
                /** @enum {unknown} */
                role: "prop" | "ambient" | "controllable";
                /** @enum {unknown} */
                pose: "rest" | null;
                /** @description A colour, as #rrggbb. */
                paving: string | null;
            })[];
            parked: components["schemas"]["Fixture"][];
            flocks: components["schemas"]["Flock"][];
            props: (components["schemas"]["Prop"] & {
                label: string;
            })[];
            goods: {
                [key: string]: {
                    label: string;
                    food: number;
                };
            };
            tasks: {
                [key: string]: {
                    /** @enum {unknown} */
                    action: "work" | "collect" | "repair";
                    label: string;
                    market: string;
                    pay: number;
                    to?: string;
                } | {
                    /** @constant */
                    action: "invite";
                    good: string;
                    seats: string[];
                };
            };
        };
        /** @description An id that is left out means the nearest that fits. Buying and selling need `good`. */
        CommerceOrder: {
            /** @enum {unknown} */
            action: "buy" | "sell" | "eat" | "work" | "collect" | "deliver" | "repair" | "invite" | "cancel";
            market?: string;
            good?: string;
            task?: string;
            npcId?: string;
            requestId?: components["schemas"]["Id"];
        };
        Economy: {
            accounts: {
                [key: string]: components["schemas"]["Account"] & {
                    npcId: string;
                    completed: components["schemas"]["Goods"];
                };
            };
            markets: {
                [key: string]: components["schemas"]["Market"] & {
                    credits: number;
                };
            };
            residentTasks: (components["schemas"]["Task"] & {
                userId: string;
            })[];
        };
        SceneEvent: ({
            /** @constant */
            type: "scene_hit";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
        } & components["schemas"]["Hit"]) | {
            /** @constant */
            type: "scene_mended";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            placementId: string;
            zone: string | null;
        } | {
            /** @constant */
            type: "scene_ball_rested";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            placementId: string;
            x: number;
            y: number;
        } | {
            /** @constant */
            type: "scene_reset";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
        } | {
            /** @constant */
            type: "market_changed";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            marketId: string;
            open: boolean;
            staffed: boolean;
            goods: components["schemas"]["Goods"];
        } | {
            /** @constant */
            type: "task_ended";
            seq: number;
            at: components["schemas"]["Instant"];
            mapId: string;
            userId: string;
            /** @enum {unknown} */
            kind: "work" | "delivery" | "repair" | "shared_meal";
            taskId: string;
            /** @enum {unknown} */
            outcome: "done" | "refunded";
        };
        Turn: {
            /** @enum {unknown} */
            role: "user" | "assistant";
            text: string;
            at: components["schemas"]["Instant"];
            private: boolean;
        };
        MemoryExport: {
            userId: string;
            account: components["schemas"]["Account"];
            flags: {
                [key: string]: number;
            };
            familiarWith: string[];
            presence?: components["schemas"]["Position"] & {
                name: string;
                language: string | null;
                publicId: string | null;
                viewRadius?: number;
            };
            sessions: {
                npcId: string;
                summary: string;
                privateSummary: string;
                turns: components["schemas"]["Turn"][];
            }[];
            /** @description The kept events that are about them. */
            events: components["schemas"]["TownEvent"][];
            standings: {
                npcId: string;
                liking: number;
                notes: {
                    /** @enum {unknown} */
                    kind: "line" | "choice" | "act" | "kept" | "missed" | "broken";
                    text: string;
                    at: components["schemas"]["Instant"];
                }[];
            }[];
            promises: components["schemas"]["OpenPromise"][];
            /** @description Those that are about them. */
            happenings: components["schemas"]["Happening"][];
            /** @description What each save holds of them. */
            saves: {
                name: string;
                part: components["schemas"]["SavePart"];
            }[];
        };
        HostedWorld: {
            worldId: string;
            template: string;
            awake: boolean;
            /** @description With a database, the NODE_URL of its owner. Null while it sleeps. */
            node: string | null;
            seed: number;
            dailyTokenBudget: number | null;
            /** @description In this UTC day, with those set aside for calls under way. */
            tokensToday: number;
        };
        /** @description Either `template` or `from`. */
        NewWorld: {
            template?: string;
            seed?: number;
            /** @description Its own cap, within the service's. 0 sets none. */
            dailyTokenBudget?: number;
            from?: {
                worldId: string;
                save: string;
            };
            requestId?: components["schemas"]["Id"];
        };
        Save: {
            name: string;
            /** @description YYYY-MM-DD on the town's calendar. */
            date: string;
            /** @description HH:MM on the town's calendar. */
            time: string;
            /** @description Unix milliseconds by the machine's clock. */
            savedAt: number;
        };
        SavePart: {
            owner: string;
            records: {
                kind: string;
                key: string;
                value: string;
            }[];
            talks: {
                npcId: string;
                summaries: {
                    through: number;
                    text: string;
                }[];
                turns: {
                    number: number;
                    fromNpc: boolean;
                    text: string;
                    at: components["schemas"]["Instant"];
                    said: number;
                    private: boolean;
                    withheld: boolean;
                }[];
            }[];
            receipts: {
                requestId: string;
                scope: string;
                sender: string;
                fingerprint: string;
                answer: string;
                keptUntil: number;
            }[];
        };
        /** @description Keep it as it is: `check` covers the rest. */
        SaveFile: {
            /** @constant */
            file: "world-npc save";
            format: number;
            townId: string;
            reading: number;
            savedAt: number;
            erasures: string[];
            parts: components["schemas"]["SavePart"][];
            check: string;
        } & {
            [key: string]: unknown;
        };
        Block: {
            id: string;
            polygon: components["schemas"]["Point"][];
        };
        /** @description As in a world file, which /world.schema.json describes. `id` may be left out. */
        NewNpc: {
            id?: string;
            name: string;
            role?: string;
            personality?: string;
            home: string;
            work?: string | boolean;
            routine?: {
                [key: string]: unknown;
            }[];
            speed?: number;
            radius?: number;
            maps?: string[];
            stationary?: boolean;
            spot?: string;
            planning?: string;
            present?: boolean;
            shortName?: string;
            relations?: {
                [key: string]: unknown;
            }[];
            secrets?: {
                [key: string]: unknown;
            }[];
            acts?: string[];
            dialog?: string;
            behavior?: string;
            lines?: {
                [key: string]: unknown;
            };
            meta?: unknown;
            requestId?: components["schemas"]["Id"];
        };
        Edited: {
            /** @constant */
            ok: true;
            problems: components["schemas"]["Problem"][];
        };
    };
    responses: {
        /** @description Refused, and nothing was changed. 429 and 503 carry Retry-After. */
        Refused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["ErrorReply"];
            };
        };
    };
    parameters: {
        /** @description Makes a retry safe. */
        RequestId: string;
    };
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export interface operations {
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ok"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ok"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getOpenApi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getWorldSchema: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getStatus: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setTestTime: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    now?: components["schemas"]["Moment"];
                    advanceMs?: number;
                    timeScale?: number;
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClockReply"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getStatusUnderChat: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setTestTimeUnderChat: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    now?: components["schemas"]["Moment"];
                    advanceMs?: number;
                    timeScale?: number;
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClockReply"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getWorld: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getSnapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NpcSnapshot"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listNpcs: {
        parameters: {
            query?: {
                /** @description NPCs in the page. */
                limit?: number;
                /** @description The last page's `next`. */
                cursor?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NpcPage"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getNpc: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NpcView"] | components["schemas"]["AbsentNpc"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putNpc: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example newcomer */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewNpc"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Edited"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteNpc: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example finn */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getPlan: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanReply"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getEvents: {
        parameters: {
            query?: {
                /** @description A `seq`. By default, now. */
                after?: number;
                /** @description Only this map's. */
                mapId?: string;
                /** @description Milliseconds to hold an empty answer. */
                wait?: number;
                /** @description Only the events that a game must not miss, which are served for 30 days. `after=0` starts from the oldest. */
                kept?: boolean;
                /** @description Only for a stream. While it lasts, the crowds of its map, or of every map, keep moving. */
                watch?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                    "text/event-stream": string;
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listDirectors: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The last page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        directors: components["schemas"]["DirectorSummary"][];
                        next: string | null;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getDirector: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Director"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putDirector: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["DirectorSetup"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Director"] & {
                        /** @description One for each unknown rule. */
                        warnings: string[];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteDirector: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getDirectorHistory: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        samples: components["schemas"]["DirectorSample"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    tickDirector: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DirectorReport"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DirectorTick"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listWaves: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The last page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        waves: (components["schemas"]["WaveStatus"] & {
                            id: string;
                        })[];
                        next: string | null;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getWaves: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaveSchedule"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putWaves: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WaveSetup"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaveSchedule"] & {
                        events: components["schemas"]["WaveEvent"][];
                        /** @description One for each unknown rule. */
                        warnings: string[];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteWaves: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    tickWaves: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example match-1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WaveReport"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaveTick"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listNotices: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        notices: components["schemas"]["Notice"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    postNotice: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewNotice"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        noticeId: string;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    liftNotice: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example notice_1 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    sendOnErrand: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Errand"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        errandId: string;
                        arrivesAt: components["schemas"]["Instant"];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    cancelAnyErrand: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    cancelErrand: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example ines */
                id: string;
                /** @example errand_1 */
                errandId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setNpcPresence: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    present: boolean;
                    locationId?: string;
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        npcId: string;
                        present: boolean;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setClock: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    paused?: boolean;
                    frozen?: boolean;
                    skipTo?: components["schemas"]["Moment"];
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClockReply"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    reload: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Edited"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setPresence: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Presence"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ok"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    leave: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setPresences: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    residents: components["schemas"]["PresenceEntry"][];
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        results: components["schemas"]["PresenceResult"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    interact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Interaction"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SpokenAnswer"] | components["schemas"]["NpcDialog"];
                    "text/event-stream": string;
                };
            };
            /** @description With `wait: false`: the reply comes as an event. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        requestId: string | null;
                    };
                };
            };
            /** @description A press drew no line. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    endTalk: {
        parameters: {
            query?: {
                /** @description Required from a backend. */
                userId?: string;
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    choose: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DialogPick"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NpcDialog"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    changeAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AccountChange"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    drive: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["VehicleMove"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        hits: components["schemas"]["Hit"][];
                        velocity: components["schemas"]["Point"];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getScene: {
        parameters: {
            query?: {
                /** @description Adds `props`, `goods` and `tasks`. */
                layout?: boolean;
            };
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scene"] | (components["schemas"]["Scene"] & components["schemas"]["SceneLayout"]);
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    resetResident: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    userId: components["schemas"]["Id"];
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        spawn: components["schemas"]["Point"] | null;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    startOver: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ok"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getEconomy: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Economy"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    commerce: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CommerceOrder"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getMemory: {
        parameters: {
            query?: {
                /** @description With `q`: whose memory to search. */
                npcId?: string;
                /** @description Plain words. */
                q?: string;
                /** @description Turns to give. */
                limit?: number;
            };
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryExport"] | {
                        recalled: components["schemas"]["Turn"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    eraseMemory: {
        parameters: {
            query?: {
                /** @description A backend's `all` also erases all else that is held on them. */
                scope?: "talk" | "all";
                /** @description Only this NPC's. */
                npcId?: string;
                /** @description Only from this moment on: ISO 8601, or Unix milliseconds. */
                since?: string;
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    speak: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Saying"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SpokenAnswer"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    hold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    userId: components["schemas"]["Id"];
                    /**
                     * @description Of world time.
                     * @default 300
                     */
                    seconds?: number;
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    release: {
        parameters: {
            query?: {
                /** @description Whom it is held for. The body may say so instead. */
                userId?: string;
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    userId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getMind: {
        parameters: {
            query?: {
                /** @description Adds its liking for this resident. */
                userId?: string;
            };
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mind"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setLiking: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    userId: components["schemas"]["Id"];
                    liking: number;
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mind"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getPrompt: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example ines */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        messages: {
                            /** @enum {unknown} */
                            role: "system" | "user" | "assistant";
                            text: string;
                        }[];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getFlags: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Flags"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setFlags: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example player-1 */
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FlagChanges"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Flags"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getWorldFlags: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Flags"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    setWorldFlags: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FlagChanges"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Flags"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listHappenings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        happenings: components["schemas"]["Happening"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    postHappening: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewHappening"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        happeningId: string;
                        witnesses: string[];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getHappening: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example theft */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HappeningReply"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    forgetHappening: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example theft */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getCalendar: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Calendar"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listTemplates: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        templates: string[];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listWorlds: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The last page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        worlds: components["schemas"]["HostedWorld"][];
                        next: string | null;
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getHostedWorld: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example party-1 */
                worldId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HostedWorld"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    createWorld: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example party-1 */
                worldId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewWorld"];
            };
        };
        responses: {
            /** @description It had been made so already. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HostedWorld"];
                };
            };
            /** @description Made. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HostedWorld"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteWorld: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example party-1 */
                worldId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    addMember: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example party-1 */
                worldId: string;
                /** @example kim */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    removeMember: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example party-1 */
                worldId: string;
                /** @example kim */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listSaves: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        saves: components["schemas"]["Save"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    save: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example autosave */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Save"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteSave: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example autosave */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    loadSave: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example autosave */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Save"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    getSaveFile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example autosave */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SaveFile"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putSaveFile: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example autosave */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveFile"];
            };
        };
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Save"];
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    listBlocks: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example port */
                mapId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        blocks: components["schemas"]["Block"][];
                    };
                };
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    putBlock: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example port */
                mapId: string;
                /** @example cart */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    polygon: components["schemas"]["Point"][];
                    requestId?: components["schemas"]["Id"];
                };
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
    deleteBlock: {
        parameters: {
            query?: {
                /** @description Makes a retry safe. */
                requestId?: components["parameters"]["RequestId"];
            };
            header?: never;
            path: {
                /** @example port */
                mapId: string;
                /** @example cart */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            503: components["responses"]["Refused"];
            "4XX": components["responses"]["Refused"];
        };
    };
}
type WithRequired<T, K extends keyof T> = T & {
    [P in K]-?: T[P];
};

export type Id = components["schemas"]["Id"];
/** World time, in Unix milliseconds. */
export type Instant = components["schemas"]["Instant"];
/** ISO 8601 (without an offset: on the town's calendar), or Unix milliseconds. */
export type Moment = components["schemas"]["Moment"];
/** [x, y] in pixels, with y down. */
export type Point = components["schemas"]["Point"];
export type Position = components["schemas"]["Position"];
export type Source = components["schemas"]["Source"];
export type Refusal = components["schemas"]["Refusal"];
export type Problem = components["schemas"]["Problem"];
export type ErrorReply = components["schemas"]["ErrorReply"];
export type Ok = components["schemas"]["Ok"];
export type ClockFields = components["schemas"]["ClockFields"];
export type ClockReply = components["schemas"]["ClockReply"];
export type ActivityKind = components["schemas"]["ActivityKind"];
export type Activity = components["schemas"]["Activity"];
export type Plan = components["schemas"]["Plan"];
export type PlanReply = components["schemas"]["PlanReply"];
export type Walk = components["schemas"]["Walk"];
export type Transition = components["schemas"]["Transition"];
export type Perform = components["schemas"]["Perform"];
export type Action = components["schemas"]["Action"];
/** An NPC that is in the town, as of now. */
export type NpcView = components["schemas"]["NpcView"];
/** An NPC that has been taken away. */
export type AbsentNpc = components["schemas"]["AbsentNpc"];
export type NpcPage = components["schemas"]["NpcPage"];
export type NpcSnapshot = components["schemas"]["NpcSnapshot"];
export type NpcPlanChanged = components["schemas"]["NpcPlanChanged"];
export type NpcActionStarted = components["schemas"]["NpcActionStarted"];
export type NpcActionCompleted = components["schemas"]["NpcActionCompleted"];
export type NpcLeft = components["schemas"]["NpcLeft"];
export type NpcEntered = components["schemas"]["NpcEntered"];
/** An answer to a message. One that is repeated for a `requestId` is as it was stored, which may be without `emotion`, `gesture` and `act`. */
export type SpokenAnswer = components["schemas"]["SpokenAnswer"];
export type NpcSpoke = components["schemas"]["NpcSpoke"];
export type NpcConversation = components["schemas"]["NpcConversation"];
/** One step of a dialog tree, sent to its owner only. */
export type NpcDialog = components["schemas"]["NpcDialog"];
/** What a dialog's or an act's `raise` sends, to backends only. */
export type NpcDialogEvent = components["schemas"]["NpcDialogEvent"];
/** What an NPC has done. An authored act's arguments are members too. */
export type Act = components["schemas"]["Act"];
/** A kept event, to backends only. */
export type NpcActed = components["schemas"]["NpcActed"];
/** How a promise ended. A kept event, to backends only. */
export type NpcPromise = components["schemas"]["NpcPromise"];
export type OpenPromise = components["schemas"]["OpenPromise"];
export type Mind = components["schemas"]["Mind"];
/** Why an NPC is not at a gathering. Null if it attends. */
export type Absence = components["schemas"]["Absence"];
/** Give either `witnesses`, or `mapId`, `x` and `y`. */
export type NewHappening = components["schemas"]["NewHappening"];
export type Happening = components["schemas"]["Happening"];
export type Knower = components["schemas"]["Knower"];
export type HappeningReply = components["schemas"]["HappeningReply"];
export type Calendar = components["schemas"]["Calendar"];
/** To backends only. A `told` has the `at` of the `npc_conversation` in which it was told. */
export type NpcLearned = components["schemas"]["NpcLearned"];
/** Each declared flag, by name. */
export type Flags = components["schemas"]["Flags"];
/** The flags to set, by name, and perhaps a `requestId`. */
export type FlagChanges = components["schemas"]["FlagChanges"];
export type Saying = components["schemas"]["Saying"];
/** What happens on a map. Later releases add types: ignore those that you do not know. */
export type TownEvent = components["schemas"]["TownEvent"];
export type EventPage = components["schemas"]["EventPage"];
/** Provisional text. The `npc_spoke` that follows replaces it. */
export type NpcSpeaking = components["schemas"]["NpcSpeaking"];
export type NpcInteractionError = components["schemas"]["NpcInteractionError"];
/** What the gateway sends on a WebSocket. */
export type GatewayMessage = components["schemas"]["GatewayMessage"];
export type Purpose = components["schemas"]["Purpose"];
export type Status = components["schemas"]["Status"];
export type TownMap = components["schemas"]["TownMap"];
export type TownLocation = components["schemas"]["TownLocation"];
export type World = components["schemas"]["World"];
/** [x, y, z] in metres, with y up. */
export type Vec3 = components["schemas"]["Vec3"];
/** A game's own name for a player or an enemy. */
export type GameId = components["schemas"]["GameId"];
export type Phase = components["schemas"]["Phase"];
export type Stage = components["schemas"]["Stage"];
/** One that is left out takes the service's default. */
export type DirectorRuleChanges = components["schemas"]["DirectorRuleChanges"];
/** Every rule, as it is in force. */
export type DirectorRules = components["schemas"]["DirectorRules"];
/** One that is left out takes the service's default. */
export type WaveRuleChanges = components["schemas"]["WaveRuleChanges"];
/** Every rule, as it is in force. */
export type WaveRules = components["schemas"]["WaveRules"];
export type DirectorSetup = components["schemas"]["DirectorSetup"];
export type PlayerReport = components["schemas"]["PlayerReport"];
export type EnemyReport = components["schemas"]["EnemyReport"];
export type DirectorReport = components["schemas"]["DirectorReport"];
export type Pace = components["schemas"]["Pace"];
export type DirectorSummary = components["schemas"]["DirectorSummary"];
export type Director = components["schemas"]["Director"];
export type DirectorEvent = components["schemas"]["DirectorEvent"];
export type SpawnOrder = components["schemas"]["SpawnOrder"];
export type DirectorTick = components["schemas"]["DirectorTick"];
export type DirectorSample = components["schemas"]["DirectorSample"];
export type WaveSetup = components["schemas"]["WaveSetup"];
export type WaveReport = components["schemas"]["WaveReport"];
/** `remaining`, `daylight` and `secondsLeft` are -1 where the style or stage has no such thing. */
export type WaveStatus = components["schemas"]["WaveStatus"];
export type WaveSchedule = components["schemas"]["WaveSchedule"];
export type WaveEvent = components["schemas"]["WaveEvent"];
export type WaveTick = components["schemas"]["WaveTick"];
export type NewNotice = components["schemas"]["NewNotice"];
export type Notice = components["schemas"]["Notice"];
/** It needs exactly one of `locationId`, `point` and `follow`. */
export type Errand = components["schemas"]["Errand"];
/** A tag such as es or zh-TW, in which the resident is answered. Empty for the town's own. */
export type LanguageTag = components["schemas"]["LanguageTag"];
export type Presence = components["schemas"]["Presence"];
/** A null `mapId` takes the resident off the map. */
export type PresenceEntry = components["schemas"]["PresenceEntry"];
export type PresenceResult = components["schemas"]["PresenceResult"];
export type Interaction = components["schemas"]["Interaction"];
export type DialogPick = components["schemas"]["DialogPick"];
export type Account = components["schemas"]["Account"];
/** Amounts to add, which may be negative. All or nothing. */
export type AccountChange = components["schemas"]["AccountChange"];
export type Goods = components["schemas"]["Goods"];
/** Work, a delivery, a repair or a shared meal that is under way. */
export type Task = components["schemas"]["Task"];
/** One move of a vehicle. Speeds are in pixels a second. */
export type VehicleMove = components["schemas"]["VehicleMove"];
export type Struck = components["schemas"]["Struck"];
/** An object, or a zone of one, that a hit can take away. */
export type Prop = components["schemas"]["Prop"];
/** `z` is the height above the ground, and `up` the speed upward. */
export type Flying = components["schemas"]["Flying"];
export type Triple = components["schemas"]["Triple"];
/** A piece of debris. */
export type Piece = components["schemas"]["Piece"];
export type Hit = components["schemas"]["Hit"];
export type Market = components["schemas"]["Market"];
export type Scene = components["schemas"]["Scene"];
/** A Dream object that stands where the scene put it. */
export type Fixture = components["schemas"]["Fixture"];
/** Birds that a client flies by itself, within an ellipse around `x` and `y`. */
export type Flock = components["schemas"]["Flock"];
/** What only an edit changes. */
export type SceneLayout = components["schemas"]["SceneLayout"];
/** An id that is left out means the nearest that fits. Buying and selling need `good`. */
export type CommerceOrder = components["schemas"]["CommerceOrder"];
export type Economy = components["schemas"]["Economy"];
export type SceneEvent = components["schemas"]["SceneEvent"];
export type Turn = components["schemas"]["Turn"];
export type MemoryExport = components["schemas"]["MemoryExport"];
export type HostedWorld = components["schemas"]["HostedWorld"];
/** Either `template` or `from`. */
export type NewWorld = components["schemas"]["NewWorld"];
export type Save = components["schemas"]["Save"];
export type SavePart = components["schemas"]["SavePart"];
/** Keep it as it is: `check` covers the rest. */
export type SaveFile = components["schemas"]["SaveFile"];
export type Block = components["schemas"]["Block"];
/** As in a world file, which /world.schema.json describes. `id` may be left out. */
export type NewNpc = components["schemas"]["NewNpc"];
export type Edited = components["schemas"]["Edited"];
