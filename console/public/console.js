// Made by "scripts/web bundle" from console/src. Do not edit.
var w=class o extends Error{constructor(t,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=t;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(t){return t instanceof o?t:new o("network",t instanceof Error?t.message:String(t),{cause:t})}};async function ss(o){return typeof o=="string"?o:o()}function Xe(o,e){let t=e.split("/").find(s=>s==="."||s==="..");if(t)throw new w("invalid_request",`"${t}" c\
annot be an id`);return o.replace(/\/+$/,"")+e}function ut(o,e){return o.code==="unauthenticated"?typeof e!="function":["forbidden","not_found","invalid_request"].
includes(o.code)}function Je(o,e){let t=Number(e?.headers.get("Retry-After")),s={status:e?.status,retryAfterMs:t>0?t*1e3:void 0};try{let{error:n}=JSON.parse(o);
if(typeof n.code=="string")return new w(n.code,n.message,s)}catch{}return new w("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function ns(o){
let e={};for(let t of o.split(`
`))t.startsWith("id: ")&&(e.id=t.slice(4)),t.startsWith("data: ")&&(e.data=t.slice(6));return e}var le=class{constructor(e){this.options=e}options;async text(e){
let t="";for await(let s of this.read(e))t+=s;return t}async json(e){let t=await this.text(e);return t===""?void 0:JSON.parse(t)}async*stream(e){let t="";for await(let s of this.
read({...e,headers:{Accept:"text/event-stream"}})){let n=(t+s).split(`

`);t=n.pop()??"",yield*n.map(ns)}}async*read(e){let t=new AbortController,s=()=>t.abort(new w("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(e.waitMs??0),i=a=>{let l=setTimeout(()=>t.abort(new w("timeout","the service did not answer")),n);return a.finally(()=>clearTimeout(l))};e.signal?.aborted&&s(),
e.signal?.addEventListener("abort",s);let r=!1;try{let a=await i(this.send(e,t.signal));if(!a.ok)throw Je(await i(a.text()),a);let l=a.body?.getReader(),d=new TextDecoder;
for(;l;){let{done:m,value:u}=await i(l.read());if(m)break;yield d.decode(u,{stream:!0})}r=!0}catch(a){throw w.from(t.signal.aborted?t.signal.reason:a)}finally{e.
signal?.removeEventListener("abort",s),r||s()}}async send({method:e,path:t,query:s={},body:n,headers:i},r){let a=new URL(Xe(this.options.url,t));for(let[d,m]of Object.
entries(s))m!==void 0&&a.searchParams.set(d,String(m));let l=await ss(this.options.token??"");return(this.options.fetch??fetch)(a,{method:e,signal:r,body:typeof n==
"object"?JSON.stringify(n):n,headers:{...l&&{Authorization:`Bearer ${l}`},...n&&{"Content-Type":"application/json"},...i}})}};var is=15e3,rs=6e5,os=6e5;function B(o,...e){return String.raw(o,...e.map(encodeURIComponent))}function f(o,...e){return"/world-npcs"+B(o,...e)}var ie=class o{constructor(e){
this.options=e;this.http=new le(e)}options;http;health(){return this.get("/healthz")}ready(){return this.get("/readyz")}metrics(){return this.http.text({method:"\
GET",path:"/metrics"})}status(){return this.get(f`/status`)}inWorld(e){return new o({...this.options,url:Xe(this.options.url,B`/worlds/${e}`)})}templates(){return this.
get("/templates")}worlds(e={}){return this.get("/worlds",e)}hostedWorld(e){return this.get(B`/worlds/${e}`)}createWorld(e,t){return this.put(B`/worlds/${e}`,t)}deleteWorld(e,t={}){
return this.delete(B`/worlds/${e}`,t)}addMember(e,t,s={}){return this.put(B`/worlds/${e}/members/${t}`,s)}removeMember(e,t,s={}){return this.delete(B`/worlds/${e}/members/${t}`,
s)}saves(){return this.get(f`/saves`)}save(e,t={}){return this.put(f`/saves/${e}`,t)}loadSave(e,t={}){return this.post(f`/saves/${e}/load`,t)}deleteSave(e,t={}){
return this.delete(f`/saves/${e}`,t)}saveFile(e){return this.http.text({method:"GET",path:f`/saves/${e}/file`})}putSaveFile(e,t,s={}){let n=f`/saves/${e}/file`;
return this.http.json({method:"PUT",path:n,query:s,body:t,waitMs:os})}world(){return this.get(f`/world`)}snapshot(e){return this.get(f`/maps/${e}/snapshot`)}npcs(e={}){
return this.get(f`/npcs`,e)}npc(e){return this.get(f`/npcs/${e}`)}plan(e){return this.get(f`/npcs/${e}/plan`)}events(e={}){return this.http.json({method:"GET",path:f`/events`,
query:e,waitMs:e.wait})}async*eventStream(e,t){let s=e.after,n={method:"GET",path:f`/events`,query:e,signal:t,waitMs:is};for await(let{id:i,data:r}of this.http.
stream(n)){if(r!==void 0&&i===void 0)throw Je(r);s=Number(i??s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(r)}}}place(e,t){return this.put(f`/residents/${e}/presence`,
t)}placeMany(e){return this.post(f`/presence`,{residents:e})}leave(e){return this.delete(f`/residents/${e}/presence`)}async say(e,t,s){let n=f`/npcs/${e}/interact`;
if(!s)return this.post(n,t);for await(let{data:i}of this.http.stream({method:"POST",path:n,body:t})){if(i===void 0)continue;let r=JSON.parse(i);if(r.type==="npc\
_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.type==="npc_interaction_error")throw new w(r.code,r.message)}throw new w("network","the reply was cut \
short")}async sayLater(e,t){await this.post(f`/npcs/${e}/interact`,{...t,wait:!1})}press(e,t={}){return this.post(f`/npcs/${e}/interact`,t)}choose(e,t){return this.
post(f`/npcs/${e}/choose`,t)}endTalk(e,t){return this.delete(f`/npcs/${e}/interact`,{userId:t})}speak(e,t){return this.post(f`/npcs/${e}/say`,t)}async hold(e,t){
await this.put(f`/npcs/${e}/hold`,t)}release(e,t){return this.delete(f`/npcs/${e}/hold`,{userId:t})}mind(e,t){return this.get(f`/npcs/${e}/mind`,{userId:t})}setLiking(e,t){
return this.patch(f`/npcs/${e}/mind`,t)}lastPrompt(e){return this.get(f`/npcs/${e}/prompt`)}flags(e){return this.get(f`/residents/${e}/flags`)}setFlags(e,t){return this.
patch(f`/residents/${e}/flags`,t)}worldFlags(){return this.get(f`/flags`)}setWorldFlags(e){return this.patch(f`/flags`,e)}exportMemory(e){return this.get(f`/residents/${e}/memory`)}recall(e,t){
return this.get(f`/residents/${e}/memory`,t)}async eraseMemory(e,t="talk"){await this.delete(f`/residents/${e}/memory`,{scope:t})}async forget(e,t){await this.delete(
f`/residents/${e}/memory`,t)}notices(){return this.get(f`/notices`)}postNotice(e){return this.post(f`/notices`,e)}liftNotice(e){return this.delete(f`/notices/${e}`)}sendOnErrand(e,t){
return this.post(f`/npcs/${e}/errands`,t)}cancelErrand(e,t){return this.delete(t?f`/npcs/${e}/errands/${t}`:f`/npcs/${e}/errands`)}setNpcPresence(e,t){return this.
put(f`/npcs/${e}/presence`,t)}reload(){return this.post(f`/reload`,{})}putNpc(e,t){return this.put(f`/npcs/${e}`,t)}deleteNpc(e,t={}){return this.delete(f`/npcs/${e}`,
t)}blocks(e){return this.get(f`/maps/${e}/blocks`)}putBlock(e,t,s){return this.put(f`/maps/${e}/blocks/${t}`,s)}deleteBlock(e,t,s={}){return this.delete(f`/maps/${e}/blocks/${t}`,
s)}setClock(e){return this.post(f`/clock`,e)}testTime(e){let t={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:f`/test-time`,
body:e,headers:t,waitMs:rs})}happenings(){return this.get(f`/happenings`)}startHappening(e){return this.post(f`/happenings`,e)}happening(e){return this.get(f`/happenings/${e}`)}forgetHappening(e){
return this.delete(f`/happenings/${e}`)}calendar(){return this.get(f`/calendar`)}account(e){return this.get(f`/residents/${e}/account`)}changeAccount(e,t){return this.
post(f`/residents/${e}/account`,t)}drive(e,t){return this.post(f`/maps/${e}/drive`,t)}scene(e){return this.get(f`/maps/${e}/scene`)}sceneWithLayout(e){return this.
get(f`/maps/${e}/scene`,{layout:"true"})}reset(e,t){return this.post(f`/maps/${e}/reset`,{userId:t})}startOver(e,t={}){return this.post(f`/maps/${e}/start-over`,
t)}commerce(e,t){return this.post(f`/residents/${e}/commerce`,t)}economy(e){return this.get(f`/maps/${e}/economy`)}directors(e={}){return this.get(f`/directors`,
e)}putDirector(e,t={}){return this.put(f`/directors/${e}`,t)}tickDirector(e,t){return this.post(f`/directors/${e}/tick`,t)}director(e){return this.get(f`/directors/${e}`)}directorHistory(e){
return this.get(f`/directors/${e}/history`)}deleteDirector(e){return this.delete(f`/directors/${e}`)}waveSchedules(e={}){return this.get(f`/waves`,e)}putWaves(e,t={}){
return this.put(f`/waves/${e}`,t)}tickWaves(e,t){return this.post(f`/waves/${e}/tick`,t)}waves(e){return this.get(f`/waves/${e}`)}deleteWaves(e){return this.delete(
f`/waves/${e}`)}get(e,t){return this.http.json({method:"GET",path:e,query:t})}post(e,t){return this.http.json({method:"POST",path:e,body:t})}put(e,t){return this.
http.json({method:"PUT",path:e,body:t})}patch(e,t){return this.http.json({method:"PATCH",path:e,body:t})}delete(e,t){return this.http.json({method:"DELETE",path:e,
query:t})}};var de=class{constructor(e=()=>performance.now()){this.localMs=e}localMs;anchor={world:0,local:0};scale=1;isFrozen=!1;day={world:0,reading:0,pace:1};get timeScale(){
return this.scale}get frozen(){return this.isFrozen}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(e=this.now()){let t=this.
day.reading+(e-this.day.world)*this.day.pace,s=new Date(t).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(t-Date.parse(n))/6e4}}sync(e,t=0){
this.anchor={world:e,local:this.localMs()-t/2}}set(e,t,s=0){this.scale=t.timeScale,this.isFrozen=t.frozen===!0;let n=t.paused?0:1440/t.dayLengthMinutes;this.day=
{world:e,reading:Date.parse(t.date)+t.timeMs,pace:n},this.sync(e,s)}witness(e){e>this.now()&&this.sync(e)}};var pe=class{constructor(e={}){this.options=e}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.
connectedAt>5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:e=250,maxMs:t=15e3}=this.options;return Math.min(t,e*2**this.failures++)*(.5+Math.random()/2)}};var he=class{listeners=new Map;on(e,t){let s=this.listeners.get(e)??new Set;return this.listeners.set(e,s.add(t)),()=>s.delete(t)}next(e,t=()=>!0){return new Promise(
s=>{let n=this.on(e,i=>{t(i)&&(n(),s(i))})})}emit(e,t){for(let s of[...this.listeners.get(e)??[]])try{s(t)}catch(n){queueMicrotask(()=>{throw n})}}relay(e){this.
emit(e.type,e)}};function as(o,e){let t=o.slice(1).map(([r,a],l)=>{let[d,m]=o[l]??[r,a];return{x:r,y:a,dx:r-d,dy:a-m,length:Math.hypot(r-d,a-m)}}),s=(1-e)*t.reduce((r,a)=>r+a.length,
0);for(let{x:r,y:a,dx:l,dy:d,length:m}of t.reverse()){if(m>0&&s<=m+1e-6){let u=s/m;return{x:r-l*u,y:a-d*u,progress:e,heading:Math.atan2(d,l)}}s-=m}let[n,i]=o[0]??
[0,0];return{x:n,y:i,progress:e}}function ft(o,e){let t=o.endsAt-o.startedAt,s=t>0?Math.min(1,Math.max(0,(e-o.startedAt)/t)):1;switch(o.kind){case"walk":return as(
o.path,s);case"transition":return{x:o.from.x,y:o.from.y,progress:s};case"perform":return{x:o.x,y:o.y,progress:s,heading:o.heading};default:return}}function gt(o){let{npcId:e,name:t,role:s,meta:n,mapId:i,version:r,dailyGoal:a,planSource:l,activeAction:d,x:m,y:u}=o,g={npcId:e,name:t,role:s,meta:n,mapId:i,version:r,
dailyGoal:a,planSource:l,activeAction:d},{object:y,gait:T}=o;return{npc:y===void 0?g:{...g,object:y,gait:T},x:m,y:u,ended:!1}}var q=class{constructor(e=new de){
this.clock=e}clock;maps=new Map;mapIds(){return[...this.maps.keys()]}npcs(e){return(e===void 0?this.mapIds():[e]).flatMap(s=>Array.from(this.maps.get(s)?.entries.
values()??[],n=>n.npc))}npc(e){return this.find(e)?.npc}pose(e,t=this.clock.now()){let s=this.find(e);if(s)return(s.ended?void 0:ft(s.npc.activeAction,t))??{x:s.
x,y:s.y,progress:1}}reset(e){let t=new Map(e.npcs.map(s=>[s.npcId,gt(s)]));this.maps.set(e.mapId,{seq:e.seq,entries:t}),this.clock.set(e.at,e)}forget(e){this.maps.
delete(e)}apply(e){let t=this.maps.get(e.mapId);if(e.type==="npc_snapshot"&&(!t||e.seq>=t.seq))return this.reset(e),!0;if(!t||e.seq<=t.seq)return!1;t.seq=e.seq,
this.clock.witness(e.at),e.type==="npc_entered"&&t.entries.set(e.npcId,gt(e.npc)),e.type==="npc_left"&&t.entries.delete(e.npcId);let s="npcId"in e?t.entries.get(
e.npcId):void 0;return s&&(e.type==="npc_plan_changed"?s.npc={...s.npc,dailyGoal:e.dailyGoal,planSource:e.planSource}:e.type==="npc_action_started"&&e.version>s.
npc.version?(s.npc={...s.npc,version:e.version,activeAction:e.action},s.ended=!1):e.type==="npc_action_completed"&&e.version===s.npc.version&&s.npc.activeAction.
kind!=="transition"&&Object.assign(s,{x:e.x,y:e.y,ended:!0})),!0}find(e){let t;for(let{entries:s}of this.maps.values()){let n=s.get(e);n&&(!t||n.npc.version>t.npc.
version)&&(t=n)}return t}};var cs=3e4,re=class extends he{constructor(t,s={}){super();this.api=t;this.options=s;this.town=s.town??new q,this.cursor=s.after,this.backoff=new pe(s.retry),this.
follow()}api;options;town;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;hasGap=!1;snapshotsSeen=0;close(){this.stop.abort(),clearTimeout(this.
timer)}async sync(){let t=performance.now(),s=this.snapshotsSeen,n=await this.api.status();return s===this.snapshotsSeen&&this.town.clock.set(n.now,n,performance.
now()-t),n}async follow(){let t=new w("network","the event stream ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(i){t=w.from(
i)}if(clearTimeout(this.timer),this.stop.signal.aborted)return;let s=!ut(t,this.api.options.token),n=Math.max(this.backoff.nextMs(),t.retryAfterMs??0);s&&(this.
timer=setTimeout(()=>{this.follow()},n)),t.code==="cursor_expired"?(this.hasGap=this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnect\
ed",{error:t,willRetry:s})}async takeSnapshots(){let{mapId:t}=this.options,s=t===void 0?(await this.api.world()).maps.map(r=>r.id):[t],n=[];for(let r of s)n.push(
await this.api.snapshot(r));let i=n[0]?.seq??0;if(this.hasGap&&await this.deliverKept(i),!this.stop.signal.aborted){for(let r of this.town.mapIds())this.town.forget(
r);for(let r of n)this.town.reset(r);(this.hasGap||this.cursor===void 0)&&(this.cursor=i),this.hasGap=this.needsSnapshots=!1;for(let r of n)this.deliver(r)}}async deliverKept(t){
let s=a=>this.api.events({kept:!0,after:a,mapId:this.options.mapId}),n=this.cursor!==void 0&&this.cursor<=t?this.cursor:0,{events:i,next:r}=await s(n).catch(a=>{
if(w.from(a).code==="cursor_expired")return s(0);throw a});for(;i.length>0;{events:i,next:r}=await s(r))for(let a of i){if(a.seq>t||this.stop.signal.aborted)return;
a.seq<=n||(this.cursor=a.seq,this.deliver(a))}}async stream(){let t={after:this.cursor??0,mapId:this.options.mapId,watch:this.options.watch},s=!1;for await(let{
cursor:n,event:i}of this.api.eventStream(t,this.stop.signal)){if(this.stop.signal.aborted)return;s||(s=!0,this.backoff.connected(),this.syncAfter(cs),this.emit(
"connected",void 0)),this.cursor=n,i&&(this.town.apply(i),this.deliver(i))}}syncAfter(t){this.timer=setTimeout(()=>{this.syncAfter(t),this.sync().catch(()=>{})},
t)}deliver(t){this.stop.signal.aborted||(t.type==="npc_snapshot"&&(this.snapshotsSeen+=1),this.emit("event",t),this.relay(t))}};var oe=class{constructor(e){this.world=e;for(let t of e.maps)for(let{id:s,x:n,y:i}of t.nodes)this.nodes.set(s,{mapId:t.id,x:n,y:i});this.places=new Map(e.locations.
map(t=>[t.id,t]))}world;nodes=new Map;places;mapName(e){return this.world.maps.find(t=>t.id===e)?.name||e}placeName(e){return this.places.get(e)?.name??e}spots(e){
return e.nodes.flatMap(t=>{let s=this.nodes.get(t);return s?[[s.x,s.y]]:[]})}doing({activeAction:e,mapId:t}){if(e.kind==="transition")return`Going through to ${this.
mapName(e.to.mapId)}`;let s=e.errandId?" (an errand)":"";if(e.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(t)}`;let n=this.places.get(e.locationId??"")?.
name??this.mapName(t);return`${e.title||"Standing"}${s} \xB7 ${n}`}},Ye=["work","eat","social","leisure","rest","sleep","talk","walk"];function C({activeAction:o}){
return o.kind==="perform"&&Ye.includes(o.activityKind)?o.activityKind:"walk"}function _(o){return/[\p{L}\p{N}]/u.exec(o)?.[0].toUpperCase()??"\u2022"}var ls=new Intl.DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"short",timeZone:"UTC"});function X(o){return ls.format(Date.parse(o))}function me(o,e){
let{date:t,time:s}=e.calendar(o);return t===e.calendar().date?s:`${X(t)} ${s}`}function J({start:o,end:e}){return`${X(o.slice(0,10))} ${o.slice(11,16)}\u2013${e.
slice(11,16)}`}function c(o){let e=document.getElementById(o);if(!e)throw new Error(`the page has no #${o}`);return e}function p(o,e={},...t){let s=document.createElement(o);for(let[
n,i]of Object.entries(e))s.setAttribute(n,i);return b(s,...t),s}function b(o,...e){o?.replaceChildren(...e.filter(t=>!!t))}function K(o,e){e.map(t=>t.textContent).
join("")!==o.textContent&&b(o,...e)}function S(o,...e){let t=p("button",{type:"button"},...e);return t.addEventListener("click",o),t}function h(o,e){o&&o.textContent!==
e&&(o.textContent=e)}function z(o,e){o.setAttribute("aria-pressed",String(e))}function D(o,e,t){let s=p("span",{"data-kind":o,title:t});return s.style.width=`${e*
100}%`,s}function ue(o,e){let t=s=>{for(let n of o)c(n).hidden=n!==s,z(c(`show-${n}`),n===s);e?.(s)};for(let s of o)c(`show-${s}`).addEventListener("click",()=>t(
s));return t}var k=class{constructor(e){this.parent=e}parent;children=new Map;show(e,t,s,n){let i=new Set(e.map(t));for(let[r,a]of this.children)!i.has(r)&&this.
children.delete(r)&&a.remove();e.forEach((r,a)=>{let l=this.children.get(t(r))??s(r);this.children.set(t(r),l);let d=this.parent.children[a]??null;d!==l&&this.parent.
insertBefore(l,d),n(l,r)})}};var ds=5;function wt({season:o,events:e},t){let s=o?`Day ${o.day} of ${o.days} of ${o.name}`:"";h(c("season"),s),h(c("calendar-season"),s);let n=e.slice(0,ds).map(
i=>p("li",{},i.text,p("small",{},`${J(i)} \xB7 ${t.place(i.locationId)}`)));K(c("events"),n)}var Y=class{constructor(e,t){this.ask=e;this.take=t}ask;take;dueAt=0;asks=0;async poll(){performance.now()>=this.dueAt&&await this.load()}async load(){let e=++this.
asks,t=0;this.dueAt=1/0;try{let s=await this.ask();e===this.asks&&(t=this.take(s))}finally{e===this.asks&&(this.dueAt=performance.now()+Math.min(6e4,t*3))}}};var I="console-visitor",ps=1100,hs=4,ms=5e3,yt=o=>new Promise(e=>setTimeout(()=>e(void 0),o)),fe=class{constructor(e,t,s,n){this.api=e;this.town=t;this.map=s;this.
reach=n;this.name.value=sessionStorage.getItem("name")??this.name.value,this.name.addEventListener("input",()=>sessionStorage.setItem("name",this.name.value)),this.
privacy.checked=(sessionStorage.getItem("private")??localStorage.getItem("private"))==="true",sessionStorage.setItem("private",String(this.privacy.checked)),this.
privacy.addEventListener("change",()=>{for(let i of[sessionStorage,localStorage])i.setItem("private",String(this.privacy.checked))}),addEventListener("pagehide",
()=>this.map.visitor&&void e.leave(I))}api;town;map;reach;name=c("visitor-name");privacy=c("private");turn=Promise.resolve();purseAsks=0;get isPrivate(){return this.
privacy.checked}approach(e,t){let[s,n]=[this.name.value.trim()||void 0,this.isPrivate||void 0];return this.inTurn(async()=>{let[i,r]=[this.town.npc(e),this.town.
pose(e)];if(!i||!r)throw new w("not_found","they are away from town");return this.map.visitor={mapId:i.mapId,x:r.x-Math.min(40,this.reach()/2),y:r.y},t({userId:I,
presence:{...this.map.visitor,name:s},private:n})})}leave(){let e=async()=>{this.map.visitor&&(this.map.visitor=void 0,await this.api.leave(I))};this.inTurn(e).
catch(()=>{})}inTurn(e){let t=this.turn.then(async()=>{for(let s=1;;s++){let n=e(),i=n.then(()=>{},l=>w.from(l)),{code:r,retryAfterMs:a=1/0}=await Promise.race(
[i,yt(ps)])??{};if(r!=="throttled"||a>ms||s===hs)return{reply:n};await yt(a)}});return this.turn=t,t.then(({reply:s})=>s)}async refreshPurse(){this.purseAsks>0&&
await this.showPurse()}async showPurse(){let e=++this.purseAsks,t=await this.api.account(I).catch(()=>{});if(e!==this.purseAsks)return;let s=Object.entries(t?.goods??
{}).flatMap(([n,i])=>i>0?`${i} \xD7 ${n}`:[]);h(c("purse"),t?[`You have ${t.credits} credits`,...s].join(" \xB7 "):"")}};function Qe(o){return o===I?"The visitor":o}function W({text:o,about:e}){return o.split("{player}").join(e===null?"Someone":Qe(e))}var ge=class{constructor(e){this.
api=e;this.list=new Y(()=>e.happenings(),({happenings:t})=>(this.all=t.reverse()).length)}api;all=[];list;calendar;async loadCalendar(){return this.calendar=await this.
api.calendar()}find(e){return this.all.find(t=>t.happeningId===e)}gathering(e){let t=this.find(e);return t?.invites?{text:W(t),locationId:t.invites.locationId}:
this.calendar?.events.find(s=>s.id===e)}};function V(o){let[e,t]=o[0]??[0,0],s={left:e,top:t,right:e,bottom:t};for(let[n,i]of o)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
i),s.bottom=Math.max(s.bottom,i);return s}var G=class{taken=[];reserve(e,t,s,n){this.taken.push({left:e-s/2,right:e+s/2,top:t,bottom:t+n})}take(e,t,s,n){let i=this.
taken.every(r=>r.right<=e-s/2||r.left>=e+s/2||r.bottom<=t||r.top>=t+n);return i&&this.reserve(e,t,s,n),i}},us=4,fs=1.3,vt=36,gs=5,we=class{constructor(e,t){this.
element=e;this.on=t;new ResizeObserver(()=>{[this.width,this.height]=[e.clientWidth,e.clientHeight],this.fitted&&this.fit(),this.version++}).observe(e),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=V([]);fittedScale=1;fitted=!0;toScreen(e,t){return[(e-this.x)*this.scale+this.width/
2,(t-this.y)*this.scale+this.height/2]}toMap([e,t]){return[(e-this.width/2)/this.scale+this.x,(t-this.height/2)/this.scale+this.y]}shows([e,t],s){return e>-s&&t>
-s&&e<this.width+s&&t<this.height+s}fit(){let{left:e,top:t,right:s,bottom:n}=this.bounds,i=Math.min(60,this.width/20,this.height/12),r=(this.width-1.5*i)/(s-e+1),
a=(this.height-vt-2*i)/(n-t+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,a,fs)),this.lookAt((e+s)/2,(t+n)/2-vt/2/this.scale),this.fitted=!0}lookAt(e,t,s=0){
[this.x,this.y]=[e,t],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(e,t=this.width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(
us,Math.max(this.fittedScale/2,n*e));let i=1/n-1/this.scale;this.lookAt(this.x+(t-this.width/2)*i,this.y+(s-this.height/2)*i)}pan(e,t){this.lookAt(this.x-e/this.
scale,this.y-t/this.scale),this.on.pan()}within(e){let{left:t,top:s}=this.element.getBoundingClientRect();return[e.clientX-t,e.clientY-s]}listenToPointers(){let e=new Map,
t=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),t=e.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener(
"pointermove",n=>{let[i,r]=[e.get(n.pointerId),this.within(n)],a=(d,m)=>Math.hypot(d[0]-m[0],d[1]-m[1]);if(!i||!(t||=a(i,r)>gs))return;let l=[...e].find(([d])=>d!==
n.pointerId)?.[1];l?this.zoom(a(r,l)/(a(i,l)||1),...l):this.pan(r[0]-i[0],r[1]-i[1]),e.set(n.pointerId,r)}),this.element.addEventListener("pointerup",n=>{e.delete(
n.pointerId)&&!t&&this.on.tap(...this.within(n))}),this.element.addEventListener("pointercancel",n=>e.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(
Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let e={ArrowLeft:()=>this.
pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(
.7142857142857143),0:()=>this.fit(),Enter:()=>this.on.enter()};this.element.addEventListener("keydown",t=>{let s=e[t.key];!s||t.ctrlKey||t.metaKey||t.altKey||(t.
preventDefault(),s())})}};var Q="Inter, system-ui, sans-serif";function Ze(){let o=getComputedStyle(document.documentElement),e=new Map;return t=>(e.has(t)||e.set(t,o.getPropertyValue(`-\
-${t}`)),e.get(t)??"")}function H(o,e){let t=o.getContext("2d");if(!t)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(e.width*devicePixelRatio),
Math.round(e.height*devicePixelRatio)];return(o.width!==s||o.height!==n)&&Object.assign(o,{width:s,height:n}),t.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),t.clearRect(0,0,e.width,e.height),Object.assign(t,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function A(o,e=new Path2D){return o.
forEach(([t,s],n)=>n===0?e.moveTo(t,s):e.lineTo(t,s)),e}function x([o,e],t,s=new Path2D){return s.moveTo(o+t,e),s.arc(o,e,t,0,2*Math.PI),s}function E(o,e,t,s){Object.
assign(o,{strokeStyle:t,lineWidth:s}).stroke(e)}function P(o,e,t){Object.assign(o,{fillStyle:t}).fill(e)}var bt=50,ws=7,kt=2*Math.PI,ys=.618034,St=o=>o.planSource==="ambient";function $(o,e){return o.npcs(e).filter(t=>!St(t))}function Z([o,e],t,s){return[o+s*Math.cos(
t),e+s*Math.sin(t)]}function vs(o,e,t,s){let n=(o.seed+e)*ys%1,[i,r]=o.radius.map(g=>g*(.55+.45*n)),a=kt*e/o.count+2*o.speed*t/(i+r),l=s.toScreen(o.x+i*Math.cos(
a),o.y+r*Math.sin(a)),d=Math.atan2(r*Math.cos(a),-i*Math.sin(a)),m=2.1+o.flapDeg*Math.PI/180*Math.sin(kt*(o.flapHz*t+n)),u=ws*Math.max(.8,s.scale);return[Z(l,d-
m,u),l,Z(l,d+m,u)]}function Pt(o,{instances:e,parked:t},s,n){for(let{x:i,y:r,radius:a,role:l}of e)l==="prop"&&P(o,x([i,r],Math.max(a,2*s)),n("neutral"));for(let{
x:i,y:r,heading:a,radius:l}of t){let d=Math.max(l,6*s)*.7,m=A([Z([i,r],a,-d),Z([i,r],a,d)]);E(o,m,n("work"),d*.85),P(o,x(Z([i,r],a,d),d*.2),n("paper"))}}var ye=class{constructor(e,t){
this.canvas=e;this.town=t}canvas;town;drawn="";markStale(){this.drawn=""}draw(e,t,s,n){let i=this.town.clock.now(),r=this.town.npcs(e).flatMap(u=>{let g=St(u)&&
this.town.pose(u.npcId,i),y="title"in u.activeAction&&u.activeAction.title;return g?[{...g,progress:0,isStartled:y==="flee"||y==="alert"}]:[]}),a=t.length>0?Math.
floor(i/bt):0,l=JSON.stringify([s.version,t,a,r]);if(l===this.drawn)return;this.drawn=l;let d=H(this.canvas,s),m=Math.min(7,Math.max(3,7*s.scale));for(let{x:u,y:g,
heading:y,isStartled:T}of r){let[M,v]=[s.toScreen(u,g),n(T?"alarm":"soft")];P(d,x(M,m),v),y!==void 0&&E(d,A([M,Z(M,y,1.7*m)]),v,m/2)}for(let u of t)for(let g=0;g<
u.count;g++)E(d,A(vs(u,g,a*bt/1e3,s)),n("soft"),1.6)}};var et=9,Tt=22,xt=.14;function ee([o,e],[t,s],n,i=0){let r=Math.atan2(s-e,t-o)+i;return[o+n*Math.cos(r),e+n*Math.sin(r)]}function Et(o,e,{gap:t,hasNames:s},n){let[
i,r]=e.ends,a=Math.hypot(r[0]-i[0],r[1]-i[1]);if(a<2*t+et/2)return;let l=[(i[0]+r[0])/2,(i[1]+r[1])/2],d=ee(l,r,xt*a,-Math.PI/2),m=s&&e.door!=="to"&&d[1]-r[1]>a/
4&&a>4*Tt,u=ee(r,d,m?t+Tt:t),g=A([ee(i,d,t)]);g.quadraticCurveTo(...d,...ee(u,d,et/2));let y=[.45,-.45].map(M=>ee(u,d,et+e.width,M));if(o.setLineDash(e.door?[3,
6]:[]),E(o,g,n(e.colour),e.width),o.setLineDash([]),P(o,A([u,...y]),n(e.colour)),!e.label||e.door)return;let T=ee(l,d,xt*a/2);Object.assign(o,{font:`600 11px ${Q}`,
strokeStyle:n("paper"),lineWidth:5}),o.strokeText(e.label,...T),o.fillText(e.label,...T)}function Mt(o,{x:e,y:t,radius:s},n,i){let r=n.toScreen(e,t),a=x(r,s*n.scale);
o.globalAlpha=.12,P(o,a,i),o.globalAlpha=1,E(o,a,i,1.5),P(o,x(r,4),i)}var bs=150,ks=6,Ss=8,ve=class{canvas=c("figures");captions=new k(c("tags"));sizes=new WeakMap;draw(e,{visitor:t,reach:s,arrows:n},i,r){let a=H(this.canvas,i),l=e.
length>bs,d=l?3.5:Math.min(15,Math.max(5.5,17*i.scale)),m=e.filter(v=>v.chosen),u=e.filter(v=>!v.chosen);s&&Mt(a,s,i,r("told"));for(let v of n)Et(a,v,{gap:d+3,hasNames:!l},
r);for(let{npc:v,at:R}of m){let U=v.activeAction.kind==="walk"?v.activeAction.path:[];a.setLineDash([.1,7]),E(a,A(U.map(Ue=>i.toScreen(...Ue))),r("accent"),3),a.
setLineDash([]),E(a,x(R,d+4.5),r("ink"),1.5)}if(t){let v=x(i.toScreen(t.x,t.y),d*.6);P(a,v,r("paper")),E(a,v,r("accent"),3)}a.font=`600 ${Math.round(d*1.05)}px ${Q}`;
for(let{npc:v,pose:R,at:U,colour:Ue}of[...u,...m])a.globalAlpha=v.activeAction.kind==="transition"?1-R.progress*.8:1,l||P(a,x(U,d+1.75),r("paper")),P(a,x(U,d),r(
Ue)),a.fillStyle=r("paper"),d>=7&&a.fillText(_(v.name),U[0],U[1]+.5);a.globalAlpha=1;let g=[...m,...u].filter(v=>v.says).slice(0,Ss),y=l||d<6&&e.length>ks?m:[...m,
...u],T=new G;if(!l)for(let{at:v}of e)T.reserve(v[0],v[1]-d,2*d,2*d);let M=new G;this.captions.show([...y.map(v=>({figure:v,kind:"tag",text:v.npc.name})),...g.map(
v=>({figure:v,kind:"bubble",text:v.says??""}))],({figure:v,kind:R})=>`${R} ${v.npc.npcId}`,({figure:v,kind:R})=>p("div",{class:R,"data-npc":v.npc.npcId}),(v,R)=>this.
place(v,R,d,i,R.kind==="tag"?T:M))}place(e,{figure:t,kind:s,text:n},i,r,a){let{width:l,height:d}=this.measure(e,n),[m,u]=t.at,g;if(s==="bubble")m=Math.min(r.width-
l/2-4,Math.max(l/2+4,m)),u=Math.max(d+4,u-i-11),e.style.setProperty("--tail",`${t.at[0]-m}px`),g=a.take(m,u-d,l,d);else{e.classList.toggle("chosen",t.chosen);let y=i+
(t.chosen?8:4),M=[[m,u+y],[m+y+l/2,u-d/2],[m-y-l/2,u-d/2]].find(([v,R])=>a.take(v,R,l+2,d));[m,u]=M??[m,u+y],!M&&t.chosen&&a.reserve(m,u,l,d),g=M!==void 0||t.chosen}
e.style.visibility=g?"":"hidden",e.style.transform=`translate(${Math.round(m)}px, ${Math.round(u)}px)`}measure(e,t){let s=this.sizes.get(e);return s?.text!==t&&
(h(e,t),s={text:t,width:e.offsetWidth,height:e.offsetHeight},this.sizes.set(e,s)),s}};var te=20,Ps=.4,It=18,Ts=1e3,xs=40,Es=120,be=class{constructor(e,t,s,n){this.canvas=e;this.map=s;this.colour=n;let i=s.obstacles.map(r=>r.polygon);this.points=[
...s.nodes.map(({x:r,y:a})=>[r,a]),...i.flat()],this.blocks=i.map(r=>A([...r,...r.slice(0,1)])),this.traceLanes(t),this.findDoors(t),this.tracePlaces(t)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(e,t){let{x:s,y:n,scale:i,version:r}=e;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:t});let a=`${e.
width} ${e.height}`;if(this.isMesh&&this.drawn?.size===a&&t-this.moved.at<Es){let d=i/this.drawn.scale,[m,u]=e.toScreen(this.drawn.x,this.drawn.y),[g,y]=[m-d*e.
width/2,u-d*e.height/2];this.canvas.style.transform=`translate(${g}px, ${y}px) scale(${d})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:i,version:r,
size:a};let l=H(this.canvas,e);this.drawShapes(l,e),this.drawLabels(l,e)}get isMesh(){return this.map.edges.length>=Ts}traceLanes({world:e,nodes:t}){let s=new Set(
e.locations.flatMap(i=>i.nodes)),n=new Map;for(let i of this.map.edges.flat())n.set(i,(n.get(i)??0)+1);for(let i of this.map.edges){let r=this.isMesh||i.some(l=>s.
has(l)&&n.get(l)===1),a=i.flatMap(l=>t.get(l)??[]).map(({x:l,y:d})=>[l,d]);A(a,r?this.footpaths:this.lanes)}}findDoors(e){for(let{from:t,to:s}of e.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,i]=[e.nodes.get(t),e.nodes.get(s)];n?.mapId!==this.map.id||!i||(this.doors.push({at:[n.x,n.y],toMapId:i.mapId}),this.
labels.push({text:e.mapName(i.mapId),box:V([[n.x,n.y]]),kind:"door"}))}}tracePlaces(e){for(let t of e.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=e.
spots(t),n=V(s),[i,r]=[n.right-n.left+2*te,n.bottom-n.top+2*te];this.places.roundRect(n.left-te,n.top-te,i,r,te/2);for(let a of s)x(a,5,this.spots);this.labels.
push({text:t.name,box:n,kind:t.tags.includes("private")?"private":"public"})}this.labels.sort((t,s)=>+(t.kind==="private")-+(s.kind==="private"))}drawShapes(e,t){
let s=1/t.scale;e.save(),e.translate(...t.toScreen(0,0)),e.scale(t.scale,t.scale),e.globalAlpha=.22,P(e,this.places,this.colour("place")),e.globalAlpha=1;for(let n of this.
blocks)E(e,n,this.colour("block-edge"),2*s);for(let n of this.blocks)P(e,n,this.colour("block"));E(e,this.lanes,this.colour("lane-edge"),It+2*s),E(e,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),E(e,this.lanes,this.colour("lane"),It),P(e,this.spots,this.colour("lane")),e.restore();
for(let n of this.doors){let[i,r]=t.toScreen(...n.at),a=A([[i+5,r+6],[i-5,r+6]]);a.arc(i,r-2,5,Math.PI,0),a.closePath(),E(e,a,this.colour("paper"),4),P(e,a,this.
colour("accent"))}}drawLabels(e,t){let s=new G;e.lineWidth=3;let n=t.scale<Ps;for(let{text:i,box:r,kind:a}of this.labels){let[l,d]=t.toScreen((r.left+r.right)/2,
r.top);if(!t.shows([l,d],100)||n&&a==="private")continue;let m=/\p{Script=Han}/u.test(i)?"":"italic";e.font=a==="door"?`600 11px ${Q}`:`${m} ${n?12:14}px ${this.
colour("serif")}`;let{width:u}=e.measureText(i),g=9+(a==="door"?8:Math.max(7,te*t.scale)),T=[0,6,12,18,24,30,36].map(M=>d-g-M).find(M=>this.isClear(e,t,l,M,u))??
d-g;s.take(l,T-10,u+12,20)&&(e.fillStyle=this.colour(a==="door"?"accent":"place-ink"),e.strokeStyle=this.colour(this.isBlocked(e,t,l,T)?"block":"ground"),e.strokeText(
i,l,T),e.fillText(i,l,T))}}isClear(e,t,s,n,i){let r=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(l=>this.isBlocked(e,t,s+l*i,n+a)));return new Set(r).size===1}isBlocked(e,t,s,n){
if(this.blocks.length>xs)return!1;let[i,r]=t.toScreen(0,0),a=devicePixelRatio/t.scale;return this.blocks.some(l=>e.isPointInPath(l,(s-i)*a,(n-r)*a))}};var tt=.5;function Ms({x:o,y:e,z:t,axes:s,size:n},i){let r=s.map(([d,m,u],g)=>{let y=(n[g]??0)*i/2;return[d*y,(m-u*tt)*y]}),a=d=>r.reduce(([m,u],[g,y],T)=>{let M=d[T]??
0;return[m+M*g,u+M*y]},[o,e-t*tt]),l=[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]];return[0,1,2].flatMap(d=>[-1,1].map(m=>l.map(u=>a([...u.slice(0,d),m,...u.slice(d)]))))}
function At(o,e,t,s){let n=H(o,t);if(!e)return;let i=1/t.scale;n.save(),n.translate(...t.toScreen(0,0)),n.scale(t.scale,t.scale),n.setLineDash([3*i,4*i]);for(let{
x:r,y:a,radius:l,open:d,staffed:m}of Object.values(e.markets))E(n,x([r,a],l),s(d&&m?"eat":"soft"),1.2*i);n.setLineDash([]),Pt(n,e,i,s);for(let{x:r,y:a,radius:l}of e.
props)P(n,x([r,a],Math.max(l,3*i)),s("rest"));for(let{x:r,y:a,radius:l}of e.damage){let d=Math.max(l,3*i),m=d/2;P(n,x([r,a],d+i),s("ground"));let u=A([[r-m,a-m],
[r+m,a+m]],A([[r-m,a+m],[r+m,a-m]]));E(n,x([r,a],d,u),s("alarm"),1.5*i)}for(let r of e.debris){let a=Ms(r,r.scale).map(l=>A(l));for(let l of a)E(n,l,s("place-in\
k"),1.5*i);for(let l of a)P(n,l,s("place"))}for(let{x:r,y:a,z:l,radius:d}of e.balls)P(n,x([r,a],d),s("lane-edge")),P(n,x([r,a-l*tt],d),s("eat"));n.restore()}function Lt(o){return Math.min(9e3,3e3+50*o.length)}var ke=class{lines=new Map;say(e,t){let s=performance.now();this.lines.set(e,[{text:t,from:s,until:s+Lt(t)}])}converse({
npcIds:e,lines:t}){let s=performance.now();for(let n of e)this.lines.set(n,[]);t.forEach(({npcId:n,text:i,delayMs:r},a)=>{let l=s+(t[a+1]?.delayMs??r+Lt(i));this.
lines.get(n)?.push({text:i,from:s+r,until:l})})}clear(){this.lines.clear()}current(){let e=performance.now(),t=new Map;for(let[s,n]of this.lines){let i=n.find(({
until:a})=>a>e);if(i||this.lines.delete(s),!i||i.from>e)continue;let r=[...i.text];t.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return t}};var Is=20,Rt=.4,Se=class{constructor(e,t,s){this.atlas=e;this.town=t;this.on=s;let n=c("map");this.crowd=new ye(c("crowd-layer"),t),this.camera=new we(n,{tap:(a,l)=>this.
tap([a,l]),enter:()=>s.point(this.centre),pan:()=>this.following=!1}),n.addEventListener("pointermove",a=>{n.classList.toggle("over-person",!!st(this.figures,this.
camera.within(a)))}),c("zoom-in").addEventListener("click",()=>this.camera.zoom(1.5)),c("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),c("zoo\
m-fit").addEventListener("click",()=>this.camera.fit()),this.showLegend(),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=
Ze(),this.setAtlas(this.atlas)}),new ResizeObserver(()=>this.revealSwitch()).observe(c("maps"));let i=[...e.world.maps].sort((a,l)=>$(t,l.id).length-$(t,a.id).length)[0];
this.show(i?.id);let r=a=>{requestAnimationFrame(r),this.draw(a)};requestAnimationFrame(r)}atlas;town;on;speech=new ke;visitor;reach;camera;layer=new ve;crowd;switches=new k(
c("maps"));colour=Ze();ground;figures=[];chosenId;following=!1;lastDrawn="";overlay;scene;sceneDrawn=-1;get mapId(){return this.ground?.map.id}get centre(){return{
mapId:this.mapId??"",x:this.camera.x,y:this.camera.y}}showScene(e){this.scene=e,this.sceneDrawn=-1}setAtlas(e){this.atlas=e,this.show(this.ground?.map.id)}choose(e){
this.chosenId=e,this.following=!0;let[t,s]=[this.town.npc(e??""),this.town.pose(e??"")];!t||!s||(t.mapId!==this.ground?.map.id&&this.show(t.mapId),this.camera.scale<
Rt&&this.camera.lookAt(s.x,s.y,1.5*Rt))}showPlace(e){this.visit(e.mapId);let{left:t,top:s,right:n,bottom:i}=V(this.atlas.spots(e));this.camera.lookAt((t+n)/2,(s+
i)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,e=>`${e.id} ${e.name}`,e=>S(()=>this.visit(e.id),this.atlas.mapName(e.id),p("span",{title:"\
People here"})),(e,t)=>{z(e,t.id===this.ground?.map.id),h(e.lastElementChild,String($(this.town,t.id).length))})}visit(e){this.following=!1,this.show(e)}show(e){
let{maps:t}=this.atlas.world,s=t.find(({id:r})=>r===e)??t[0];if(!s)return;let n=s.id!==this.ground?.map.id;this.ground=new be(c("ground"),this.atlas,s,this.colour);
let i=this.town.npcs(s.id).flatMap(r=>this.town.pose(r.npcId)??[]);this.camera.bounds=V([...this.ground.points,...i.map(({x:r,y:a})=>[r,a])]),n&&this.camera.fit(),
this.lastDrawn="",this.sceneDrawn=-1,this.crowd.markStale(),this.refreshSwitches(),this.revealSwitch()}revealSwitch(){let e=c("maps"),t=e.querySelector("[aria-p\
ressed=true]");if(!t)return;let s=e.clientWidth-t.offsetWidth,n=t.offsetLeft-e.scrollLeft;(n<0||n>s)&&(e.scrollLeft=t.offsetLeft-s/2)}tap(e){let t=st(this.figures,
e);if(t&&!this.reach)return this.on.npc(t.npc.npcId);let s=(this.ground?.doors??[]).map(a=>({...a,at:this.camera.toScreen(...a.at)})),n=st(s,e);if(n&&!this.reach)
return this.visit(n.toMapId);let[i,r]=this.camera.toMap(e);this.on.point({...this.centre,x:i,y:r})}showLegend(){let e=this.overlay?.legend??Ye.map(t=>[t,t]);b(c(
"legend"),...e.map(([t,s])=>p("li",{"data-kind":t},s)))}takeOverlay(){let e=this.on.overlay();e!==this.overlay&&(this.overlay=e,this.lastDrawn="",this.showLegend())}placeArrow(e,t){
let[s,n]=[e.from,e.to].map(i=>{let r=this.town.npc(i)?.mapId,a=r===t.map.id?this.town.pose(i):void 0,l=a?[a.x,a.y]:t.doors.find(d=>d.toMapId===r)?.at;return l&&
{at:this.camera.toScreen(...l),isHere:!!a}});return!s||!n||!(s.isHere||n.isHere)?[]:[{...e,ends:[s.at,n.at],door:s.isHere?n.isHere?void 0:"to":"from"}]}follow(){
let[e,t]=[this.town.npc(this.chosenId??""),this.town.pose(this.chosenId??"")];!e||!t||(e.mapId!==this.ground?.map.id&&this.show(e.mapId),this.camera.shows(this.
camera.toScreen(t.x,t.y),-24)||this.camera.lookAt(t.x,t.y))}draw(e){this.following&&this.follow();let{camera:t,ground:s,town:n}=this;if(!s||t.width===0)return;s.
update(t,e);let i=this.scene?.mapId===s.map.id?this.scene:void 0;this.sceneDrawn!==t.version&&At(c("prop-layer"),i,t,this.colour),this.crowd.draw(s.map.id,i?.flocks??
[],t,this.colour),this.sceneDrawn=t.version,this.takeOverlay();let[r,a]=[n.clock.now(),this.speech.current()];this.figures=$(n,s.map.id).flatMap(g=>{let y=n.pose(
g.npcId,r),T=y&&t.toScreen(y.x,y.y);if(!T||!t.shows(T,10))return[];let M=this.overlay?.colourOf?.(g.npcId)??C(g);return[{npc:g,pose:y,at:T,colour:M,chosen:g.npcId===
this.chosenId,says:a.get(g.npcId)}]});let l=this.overlay?.arrows(this.figures.map(({npc:g})=>g.npcId))??[],d={visitor:this.visitor?.mapId===s.map.id?this.visitor:
void 0,reach:this.reach?.mapId===s.map.id?this.reach:void 0,arrows:l.flatMap(g=>this.placeArrow(g,s))},m=this.figures.map(({npc:g,pose:y})=>g.version+(g.activeAction.
kind==="perform"?"":`:${y.progress}`)),u=JSON.stringify([t.version,this.chosenId,d,[...a],m]);u!==this.lastDrawn&&(this.lastDrawn=u,this.layer.draw(this.figures,
d,t,this.colour))}};function st(o,[e,t]){let s=({at:n})=>Math.hypot(n[0]-e,n[1]-t);return o.filter(n=>s(n)<Is).sort((n,i)=>s(n)-s(i))[0]}var ne={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisur\
e"}},N={left:40,right:14,top:26,bottom:26},Nt=40,As=.38,Ls=30;function se(o,e,t=""){let s=document.createElementNS("http://www.w3.org/2000/svg",o);for(let[n,i]of Object.
entries(e))s.setAttribute(n,String(i));return s.textContent=t,s}function it(o){return`${Math.floor(o/60)}:${String(Math.floor(o%60)).padStart(2,"0")}`}function $t(o,e){
let t=Math.max(...e);return e.find(s=>s>=o)??Math.ceil(o/t)*t}var nt=class{constructor(e,{width:t,height:s}){this.samples=e;this.start=e[0]?.time??0,this.span=Math.
max((e.at(-1)?.time??0)-this.start,Ls),this.right=Math.max(t-N.right,N.left+1);let n=Math.max(s-N.top-N.bottom-Nt,0),i=Math.max(1,...e.map(({target:r,enemies:a})=>Math.
max(r,a)));this.stress={top:N.top,height:n*As,most:1},this.heads={top:N.top+this.stress.height+Nt,height:n-this.stress.height,most:4*$t(i*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(e){return N.left+(e-this.start)/this.span*(this.right-N.left)}frame({
top:e,height:t,most:s},n){let i=this.samples.filter(({phase:l},d)=>l!==this.samples[d-1]?.phase),r=i.map(({time:l,phase:d},m)=>{let u=(i[m+1]??this.samples.at(-1))?.
time??l,[g,y]=[this.x(l),this.x(u)-this.x(l)];return se("rect",{x:g,y:e,width:y,height:t,"data-kind":ne[d].colour,"data-phase":d})}),a=(t<100?[0,.5,1]:[0,.25,.5,
.75,1]).flatMap(l=>{let d=e+t*(1-l);return[se("line",{x1:N.left,x2:this.right,y1:d,y2:d}),se("text",{x:N.left-7,y:d+4,"text-anchor":"end"},String(s*l))]});return[
...r,...a,se("text",{x:N.left,y:e-9,class:"title"},n)]}times(){let e=$t(this.span*70/(this.right-N.left),[5,10,15,30,60]),t=this.heads.top+this.heads.height+18,
s=[];for(let n=Math.ceil(this.start/e)*e;n<=this.start+this.span;n+=e)s.push(se("text",{x:this.x(n),y:t,"text-anchor":"middle"},it(n)));return s}line({top:e,height:t,
most:s},n){let i=this.samples.map(r=>[this.x(r.time),e+t*(1-r[n]/s)].map(a=>a.toFixed(1)).join());return se("polyline",{points:i.join(" "),"data-series":n})}};function rt(o,e){
b(o,...new nt(e,o.getBoundingClientRect()).shapes())}var Rs=1e3,Ot=1e3;function Ns({phase:o,time:e,playerCount:t}){return`${ne[o].label} \xB7 ${it(e)} \xB7 ${t} ${t===1?"player":"players"}`}var Pe=class{constructor(e){
this.api=e;let t=Object.values(ne).map(({label:s,colour:n})=>p("li",{"data-kind":n},s));c("plot-keys").prepend(...t),new ResizeObserver(()=>rt(c("plot"),this.samples)).
observe(c("match")),setInterval(()=>document.hidden||void this.poll(),Rs)}api;rows=new k(c("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
c("matches").hidden)return;this.asking=!0;let e=this.chosen;try{let{directors:t,next:s}=await this.api.directors({limit:Ot}),n=t.find(({id:r})=>r===e)??t[0];this.
samples=n?(await this.api.directorHistory(n.id)).samples:[],this.showList(t,n),this.showMatch(n);let i=s===null?"":`Only the first ${Ot} are listed.`;h(c("match\
-note"),n?i:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===e&&(this.chosen=n?.id)}catch(t){if(!(t instanceof w))throw t}finally{
this.asking=!1}}showList(e,t){let s=n=>{this.chosen=n,this.poll()};this.rows.show(e,({id:n})=>n,({id:n})=>S(()=>s(n),p("strong",{},n),p("small")),(n,i)=>{n.dataset.
kind=ne[i.phase].colour,z(n,i===t),h(n.lastElementChild,Ns(i))})}showMatch(e){if(c("match").hidden=!e,!e)return;let t=(s,n)=>p("li",{},p("b",{},String(n)),s);h(
c("match-name"),e.id),b(c("match-figures"),t("Phase",ne[e.phase].label),t("Stress",e.stress.toFixed(2)),t("Target",e.target),t("Living",e.enemies)),rt(c("plot"),
this.samples)}};var $s={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",moderated:"moderation flagged it, or could not judge it",act_refused:"the model twice chose an act that could not be done",cancelled:"\
the call was cancelled"};function ae(o){return $s[o]??`the service gave the reason "${o}"`}var Os={not_heard:"has not heard of it",heard_late:"heard too late",not_invited:"\
is not invited",dislikes_host:"dislikes the host",unwilling:"does not care to go",away:"is away from town",cannot_reach:"cannot get there",closed:"the place is \
closed",fixed:"has a fixed duty",working:"has to work",asleep:"is asleep then",other_gathering:"is at another gathering",errand:"is on an errand"};function Te(o){
return o===null?"Attends":`Absent: ${Os[o]}`}function xe({source:o,fromNpcId:e},t){return o==="saw"?"Saw it":`Told by ${e===null?"someone":t.npc(e)}`}function Ct(o){
return o.reused?["A reused plan","The model wrote it for an earlier day. The token budget allows no new one yet."]:o.planSource==="model"?["Planned by the model",
"Talk and notices can still change what is to come."]:o.planSource==="program"?["Run by a program","Its script decides what happens next."]:["The usual routine",
`This day comes from the world file${o.fallbackReason?`, because ${ae(o.fallbackReason)}`:""}.`]}var Cs=50,_t=100,j=o=>o>0?`+${o}`:String(o),Dt=o=>o===0?"neutral":o<0?"dislikes":"likes",Ee=class{constructor(e,t){this.names=e;this.onChoose=t}names;onChoose;overlay;rows=new k(
c("ties"));show(e,t){let n=[...t].sort((r,a)=>Math.abs(a.liking)-Math.abs(r.liking)).slice(0,Cs).sort((r,a)=>a.liking-r.liking),i=n.map(({npcId:r,liking:a})=>{let l=1+
2.5*Math.abs(a)/_t;return{from:e,to:r,colour:Dt(a),width:l,label:j(a)}});this.overlay={legend:["likes","neutral","dislikes"].map(r=>[r,r]),arrows:()=>i},this.rows.
show(n,r=>r.npcId,r=>{let a=[p("span"),p("b"),p("small"),p("div",{class:"bar","aria-hidden":"true"})];return p("li",{},S(()=>this.onChoose(r.npcId),...a))},(r,{
npcId:a,kind:l,liking:d,meetings:m})=>{let u=`${m} ${m===1?"meeting":"meetings"}`;h(r.querySelector("span"),this.names.npc(a)),h(r.querySelector("b"),j(d)),h(r.
querySelector("small"),l?`${l} \xB7 ${u}`:u),b(r.querySelector(".bar"),D(Dt(d),Math.abs(d)/_t,""))})}};function Wt({name:o,locationId:e="",...t},s){return o==="follow"?"Follows you":o==="stop"?"Stops going with you":o==="lead"?`Leads you to ${s.place(e)}`:o==="me\
et"?`Promises to meet you at ${s.place(e)}`:[`Does ${o}`,...Object.entries(t).map(([n,i])=>`${n}: ${i}`)].join(" \xB7 ")}var Me=class{constructor(e,t,s,n,i){this.
api=e;this.names=t;this.clock=s;this.happenings=n;this.on=i;this.ties=new Ee(t,r=>i.npc(r))}api;names;clock;happenings;on;element=c("mind");body=c("mind-body");knows=new k(
c("knows"));ties;npcId;get overlay(){return this.element.hidden||this.body.hidden?void 0:this.ties.overlay}open(e){this.npcId=e,this.body.hidden=!0,h(c("mind-pr\
oblem"),""),this.load()}async load(){let{npcId:e}=this;if(!(e===void 0||this.element.hidden))try{let t=this.api.lastPrompt(e).catch(()=>{}),[s,n]=await Promise.
all([this.api.mind(e,I),t,this.happenings.list.poll()]);if(e!==this.npcId)return;this.ties.show(e,s.relations),this.showKnows(s),this.showEngagements(s),h(c("mi\
nd-liking"),`Liking for you: ${j(s.liking??0)}`),h(c("prompt"),n?.messages.map(({role:i,text:r})=>`${i}: ${r}`).join(`

`)??""),c("mind-prompt").hidden=!n,h(c("mind-problem"),""),this.body.hidden=!1}catch(t){if(e!==this.npcId||!this.body.hidden)return;h(c("mind-problem"),`Nothing\
 to show: ${w.from(t).message}.`)}}showKnows({knows:e}){this.knows.show([...e].sort((t,s)=>s.at-t.at),({happeningId:t})=>t,({happeningId:t})=>p("li",{},S(()=>this.
on.happening(t),p("span"),p("small"))),(t,s)=>{let n=this.happenings.find(s.happeningId)?.about??null,i=`${xe(s,this.names)} \xB7 ${me(s.at,this.clock)}`;h(t.querySelector(
"span"),W({text:s.text,about:n})),h(t.querySelector("small"),i)})}showEngagements({gatherings:e,promises:t}){let s=e.map(({id:i,reason:r})=>{let a=this.happenings.
gathering(i),l=a?`${this.names.place(a.locationId)} \xB7 `:"";return p("li",{},a?.text??i,p("small",{},l+Te(r)))}),n=t.map(({userId:i,locationId:r})=>p("li",{},
`To meet ${i===I?"you":i} at ${this.names.place(r)}`));K(c("gatherings"),s),K(c("promises"),n)}};var _s=100,Ds=864e5,L=o=>c(`new-${o}`),ot=o=>c(`new-${o}`).checked;function at(o,e){o.show(e.slice(0,_s),({id:t})=>t,({id:t})=>p("option",{value:t}),(t,{name:s})=>h(
t,s))}var Ie=class{constructor(e,t,s,n,i){this.api=e;this.atlas=t;this.town=s;this.map=n;this.onStarted=i;this.form.addEventListener("input",()=>this.showChoices()),
L("radius").addEventListener("input",()=>n.reach&&this.aim(n.reach)),this.form.addEventListener("submit",r=>{r.preventDefault(),n.reach&&!this.isSending&&this.send(
n.reach)})}api;atlas;town;map;onStarted;form=c("new-happening");places=new k(L("place"));hosts=new k(L("host"));isSending=!1;open(e){let t=new Date(Date.parse(this.
town.clock.calendar().date)+Ds).toISOString().slice(0,10);for(let s of[this.places,this.hosts])at(s,[]);this.form.reset(),L("radius").value=String(2*this.atlas().
world.interactRadius),L("start").value=`${t}T17:00`,L("end").value=`${t}T19:00`,h(c("new-problem"),""),this.showChoices(),this.aim(e),L("text").focus()}aim({mapId:e,
x:t,y:s}){let n={mapId:e,x:Math.round(t),y:Math.round(s),radius:Math.max(0,Number(L("radius").value))};this.map.reach=n,at(this.hosts,[{id:"",name:"Nobody"},...this.
inRange(n)]),at(this.places,this.nearestPlaces(n)),this.refresh()}refresh(){let{reach:e}=this.map;if(!e)return;let t=`${this.atlas().mapName(e.mapId)}, at ${e.x}\
, ${e.y}`;h(c("new-where"),`${t} \xB7 ${this.inRange(e).length} awake in range`)}inRange({mapId:e,x:t,y:s,radius:n}){return $(this.town,e).flatMap(i=>{let r=C(i)===
"sleep"?void 0:this.town.pose(i.npcId);return r&&Math.hypot(r.x-t,r.y-s)<=n?{id:i.npcId,name:i.name}:[]})}nearestPlaces({mapId:e,x:t,y:s}){let n=this.atlas();return n.
world.locations.map(r=>{let a=r.mapId===e?n.spots(r)[0]:void 0;return{place:r,distance:a?Math.hypot(a[0]-t,a[1]-s):Number.MAX_VALUE}}).sort((r,a)=>r.distance-a.
distance).map(({place:r})=>r)}showChoices(){h(c("new-importance-shown"),L("importance").value),h(c("new-liking-shown"),j(Number(L("liking").value)));for(let e of[
"about","invites"])c(`new-${e}-fields`).disabled=!ot(e)}async send(e){let t={...e,text:L("text").value,importance:Number(L("importance").value)};if(ot("about")&&
Object.assign(t,{about:I,liking:Number(L("liking").value)}),ot("invites")){let[s,n]=[L("start").value,L("end").value];t.invites={locationId:L("place").value,start:s,
end:n,hostId:L("host").value||void 0}}this.isSending=!0,h(c("new-problem"),"");try{this.onStarted((await this.api.startHappening(t)).happeningId)}catch(s){h(c("\
new-problem"),`It was not started: ${w.from(s).message}.`)}finally{this.isSending=!1}}};var ct=100;function ce(o){return o.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var Ae=class{constructor(e,t,s){this.atlas=e;this.town=t;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=c(
"search");list=new k(c("results"));order=new Intl.Collator;rows=[];focus(e){let t=this.rows.findIndex(s=>s.key===`npc ${e}`);(c("results").querySelectorAll("but\
ton")[t]??this.search).focus()}refresh(){let e=ce(this.search.value.trim()),t=r=>ce(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(e),s=e?[...this.
npcRows(),...this.placeRows()].filter(t):this.npcRows();this.rows=s.slice(0,ct),this.list.show(this.rows,r=>r.key,Ws,Hs);let n=s.length>ct?`${s.length-ct} more.\
 Search to find them.`:"",i=e?"Nobody and no place by that name.":"Nobody is in town.";h(c("results-note"),s.length===0?i:n)}npcRows(){return $(this.town).sort(
(t,s)=>this.order.compare(t.name,s.name)).map(t=>({key:`npc ${t.npcId}`,name:t.name,aside:t.role,detail:this.atlas().doing(t),kind:C(t),open:()=>this.on.npc(t.npcId)}))}placeRows(){
return this.atlas().world.locations.map(e=>({key:`place ${e.id}`,name:e.name,aside:e.open?.join("\u2013")??"",detail:e.description||this.atlas().mapName(e.mapId),
kind:"place",open:()=>this.on.place(e)}))}};function Ws(o){let e=p("div",{},p("p",{},p("strong"),p("small")),p("p",{class:"note"}));return p("li",{},S(o.open,p(
"span",{class:"badge","aria-hidden":"true"}),e))}function Hs(o,e){o.querySelector(".badge")?.setAttribute("data-kind",e.kind),h(o.querySelector(".badge"),_(e.name)),
h(o.querySelector("strong"),e.name),h(o.querySelector("small"),e.aside),h(o.querySelector(".note"),e.detail)}var Le=class{knowers=new Map;get size(){return this.knowers.size}add(e){this.knowers.get(e.npcId)?.at!==e.at&&this.knowers.delete(e.npcId),this.knowers.set(e.npcId,
e)}tree(){let e=[...this.knowers.values()],t=new Set;for(let a=e.length-1;a>=0&&t.size<100;a--){let l=e[a];for(;l&&!t.has(l)&&t.size<100;l=this.knowers.get(l.fromNpcId??
""))t.add(l)}let s=[],n=new Map;for(let a of e.filter(l=>t.has(l)))(n.get(a.fromNpcId??"")??s).push(a),n.set(a.npcId,[]);let i=[],r=(a,l,d=i.length)=>{let m=i.length;
i.push({knower:a,depth:l,rowsToTeller:m-d});for(let u of n.get(a.npcId)??[])r(u,l+1,m)};for(let a of s)r(a,0);return i}overlay(e){return{legend:[["saw","saw it"],
["told","was told"],["neutral","has not heard"]],colourOf:t=>this.knowers.get(t)?.source??"neutral",arrows:t=>{let s=t.flatMap(n=>this.knowers.get(n)??[]).slice(
0,100);return[...new Set([...e.map(n=>n.knower),...s])].flatMap(({npcId:n,fromNpcId:i})=>i===null?[]:{from:i,to:n,colour:"told",width:2})}}}};var Ht=7,Re=class{constructor(e,t,s,n,i){this.happeningId=t;this.town=s;this.names=n;this.on=i;for(let a of["text","facts","count","bar","note","problem"])b(c(`\
happening-${a}`));b(c("knowers"));let r=()=>(this.learnedSinceAsked=[],e.happening(t));this.knowers=new Y(r,a=>this.take(a))}happeningId;town;names;on;overlay;rows=new k(
c("knowers"));knowers;spread;tree=[];isTreeStale=!1;absences=new Map;learnedSinceAsked=[];isClosed=!1;close(){this.isClosed=!0}async poll(){try{await this.knowers.
poll()}catch(e){if(this.isClosed)return;let{code:t,message:s}=w.from(e);t==="not_found"?this.on.gone():this.spread||h(c("happening-problem"),`Nothing to show: ${s}\
.`)}}takeLearned(e){e.happeningId===this.happeningId&&(this.learnedSinceAsked.push(e),this.spread?.add(e),this.isTreeStale=!0)}refresh(){let{spread:e}=this;if(!e)
return;this.isTreeStale&&(this.overlay=e.overlay(this.tree=e.tree())),this.isTreeStale=!1;let t=Math.max($(this.town).length,e.size,1),[s,n]=[e.size.toLocaleString(
"en"),t.toLocaleString("en")];b(c("happening-count"),p("strong",{},s),` of ${n} ${e.size===1?"knows":"know"}`),b(c("happening-bar"),D("told",e.size/t,""));let i=`\
These ${this.tree.length} are the latest to learn, and those who told them.`;h(c("happening-note"),e.size===0?"Nobody knows of it. Only those who are awake, in \
range and in sight of it see a happening.":e.size>this.tree.length?i:""),this.rows.show(this.tree,({knower:a})=>a.npcId,({knower:a})=>this.makeRow(a.npcId),(a,l)=>this.
updateRow(a,l))}take(e){if(this.isClosed)return 0;this.spread=new Le;for(let t of[...e.knowers,...this.learnedSinceAsked])this.spread.add(t);return this.isTreeStale=
!0,this.absences=new Map(e.guests.map(({npcId:t,reason:s})=>[t,s])),h(c("happening-text"),W(e)),h(c("happening-facts"),this.factsOf(e).join(" \xB7 ")),this.refresh(),
e.knowers.length}factsOf({importance:e,spreads:t,about:s,liking:n,invites:i,guests:r,knowers:a}){let l=[`Importance ${e}`];if(t||l.push("Never passed on"),s!==null&&
l.push(`${Qe(s)}: liking ${j(n)}`),!i)return l;l.push(`${this.names.place(i.locationId)}, ${J(i)}`),i.hostId!==null&&l.push(`Host: ${this.names.npc(i.hostId)}`);
let d=r.length<a.length?` of the first ${r.length.toLocaleString("en")}`:"";return[...l,`Attending: ${r.filter(m=>m.attends).length}${d}`]}makeRow(e){let s=[p("\
span",{class:"badge","aria-hidden":"true"}),p("strong"),p("time"),p("small")];return p("li",{"data-npc":e},S(()=>this.on.npc(e),...s))}updateRow(e,{knower:t,depth:s,
rowsToTeller:n}){let[i,r]=[this.names.npc(t.npcId),this.town.npc(t.npcId)],a=this.absences.get(t.npcId),l=r?`Now: ${this.names.map(r.mapId)}`:"Away from town",d=`${xe(
t,this.names)} \xB7 ${a===void 0?l:Te(a)}`;e.style.setProperty("--depth",String(Math.min(s,Ht))),e.style.setProperty("--rows-to-teller",String(n)),e.classList.toggle(
"joined",s>0&&s<=Ht),e.title=d,e.querySelector(".badge")?.setAttribute("data-kind",t.source),h(e.querySelector(".badge"),_(i)),h(e.querySelector("strong"),i),h(
e.querySelector("time"),me(t.at,this.town.clock)),h(e.querySelector("small"),d)}};var Ne=20,js=["news-list","new-happening","happening"],$e=class{constructor(e,t,s,n,i,r,a){this.api=e;this.town=s;this.names=n;this.map=i;this.happenings=r;this.
onChoose=a;this.form=new Ie(e,t,s,i,l=>{this.watch(l),this.reloadList()}),this.search.addEventListener("input",()=>this.showRows()),c("start-happening").addEventListener(
"click",()=>this.takePoint(i.centre));for(let l of["new-cancel","happening-back"])c(l).addEventListener("click",()=>this.backToList());c("happening-delete").addEventListener(
"click",()=>{this.deleteWatched()})}api;town;names;map;happenings;onChoose;search=c("news-search");rows=new k(c("happenings"));form;watched;get overlay(){return this.
watched?.overlay}get isShown(){return!c("news").hidden&&!c("overview").hidden}takePoint(e){if(!this.watched){if(this.map.reach)return this.form.aim(e);this.turnTo(
"new-happening"),this.form.open(e)}}watch(e){this.turnTo("happening");let t=()=>{this.backToList(),h(c("news-problem"),"That happening has been deleted or forgo\
tten.")};this.watched=new Re(this.api,e,this.town,this.names,{npc:this.onChoose,gone:t}),c("happening-back").focus(),this.watched.poll()}focus(e){(c("knowers").
querySelector(`[data-npc="${CSS.escape(e)}"] button`)??c("show-news")).focus()}backToList(){let e=c("news").contains(document.activeElement);this.turnTo("news-l\
ist"),e&&c("start-happening").focus()}closeForm(){this.map.reach&&this.turnTo("news-list")}takeLearned(e){this.watched?.takeLearned(e)}refresh(){this.watched?.refresh(),
this.form.refresh()}async poll(){await this.watched?.poll(),this.isShown&&(await this.happenings.list.poll(),this.showRows())}turnTo(e){this.watched?.close(),this.
watched=this.map.reach=void 0;for(let t of js)c(t).hidden=t!==e;h(c("news-problem"),"")}async reloadList(){await this.happenings.list.load().catch(()=>{}),this.
showRows()}async deleteWatched(){let{watched:e}=this;if(!(!e||!confirm("Make everyone forget this happening?"))){try{await this.api.forgetHappening(e.happeningId)}catch(t){
return h(c("happening-problem"),`It was not deleted: ${w.from(t).message}.`)}e===this.watched&&this.backToList(),await this.reloadList()}}showRows(){let{all:e}=this.
happenings,t=ce(this.search.value.trim()),s=t?e.filter(r=>ce(W(r)).includes(t)):e;this.search.hidden=e.length<=Ne&&!t,this.rows.show(s.slice(0,Ne),({happeningId:r})=>r,
({happeningId:r})=>p("li",{},S(()=>this.watch(r),p("span"),p("small"))),(r,a)=>{let{importance:l,invites:d}=a,m=d?` \xB7 ${J(d)} \xB7 ${this.names.place(d.locationId)}`:
"";h(r.querySelector("span"),W(a)),h(r.querySelector("small"),`Importance ${l}${m}`)});let n=s.length>Ne?`${s.length-Ne} more. Search to find them.`:"",i=t?"No \
happening has those words.":"There is nothing to gossip about.";h(c("happenings-note"),s.length===0?i:n)}};var jt=1440;function Oe(o){return Number(o.slice(0,2))*60+Number(o.slice(3))}function Fs(o,e){let t=p("span",{class:"needle"});t.style.left=`${100*e/jt}%`;let s=o.
map(({kind:i,start:r,end:a,title:l})=>D(i,(Oe(a)-Oe(r))/jt,`${r}\u2013${a} ${l}`)),n=["0","6","12","18","24"].map(i=>p("span",{},i));return p("div",{"aria-hidde\
n":"true"},p("div",{class:"bar"},...s,t),p("div",{class:"hours"},...n))}function Bs({kind:o,start:e,end:t,title:s,locationName:n},i){let r=Oe(t)<=i?{class:"past"}:
Oe(e)<=i?{"aria-current":"time"}:{},a=p("span",{class:"key","data-kind":o,title:o});return p("li",r,p("time",{},e),a,p("span",{},s),p("small",{},n))}function Ft(o,e,t){
let[s,n]=Ct(e),i=e.planSource!=="program";b(o,e.dailyGoal&&p("h3",{},"Today's goal"),p("p",{class:"goal"},e.dailyGoal),p("p",{class:"card"},p("strong",{},s),n),
i&&p("h3",{},"The day"),i&&Fs(e.activities,t),i&&p("ol",{class:"timeline"},...e.activities.map(r=>Bs(r,t))))}var Ce=class{constructor(e,t,s,n){this.api=e;this.atlas=t;this.town=s;this.mind=n;ue(["day","talk","mind"],()=>{this.mind.load()})}api;atlas;town;mind;npcId;plan;shown="";open(e){
this.npcId=e,this.plan=void 0,this.shown="",c("person").hidden=e===void 0,c("overview").hidden=e!==void 0,b(c("day")),this.mind.open(e),this.refresh(),c("person\
-name").focus(),this.loadPlan()}async loadPlan(){let e=this.town.npc(this.npcId??"");if(e)try{let t=await this.api.plan(e.npcId);if(e.npcId!==this.npcId)return;
this.plan=t,this.refresh()}catch(t){if(e.npcId!==this.npcId||this.plan)return;b(c("day"),p("p",{class:"problem"},`No plan to show: ${w.from(t).message}.`))}}refresh(){
let e=this.town.npc(this.npcId??"");if(h(c("person-doing"),e?this.atlas().doing(e):"Away from town"),!e)return;h(c("person-name"),e.name),h(c("person-role"),e.role),
h(c("person-badge"),_(e.name)),c("person-badge").dataset.kind=C(e);let t=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,t]);this.plan&&
s!==this.shown&&Ft(c("day"),this.plan,t),this.shown=s}};var qs=new Intl.DateTimeFormat("en-GB",{dateStyle:"medium",timeStyle:"short"}),Ks=6e4;function zs(o,e){let t=URL.createObjectURL(new Blob([e],{type:"application\
/json"}));p("a",{href:t,download:o}).click(),setTimeout(()=>URL.revokeObjectURL(t),Ks)}var _e=class{constructor(e,t){this.api=e;this.onLoaded=t;let s=c("save-na\
me"),n=c("save-file");c("new-save").addEventListener("submit",i=>{i.preventDefault(),this.attempt("It was not saved",()=>this.save(s.value.trim()))}),c("upload").
addEventListener("click",()=>n.click()),n.addEventListener("change",()=>{let i=n.files?.[0];n.value="",i&&this.attempt("It was not uploaded",()=>this.upload(i))})}api;onLoaded;rows=new k(
c("save-list"));asks=0;isBusy=!1;async poll(){c("saves").offsetParent&&await this.list()}async list(){let e=++this.asks,{saves:t}=await this.api.saves();return e!==
this.asks||this.rows.show(t,({name:s})=>s,({name:s})=>p("li",{},p("p",{},p("strong",{},s),p("small")),S(()=>{this.attempt("It was not loaded",()=>this.load(s))},
"Load"),S(()=>{this.attempt("It was not downloaded",()=>this.download(s))},"Download"),S(()=>{this.attempt("It was not deleted",()=>this.remove(s))},"Delete")),
(s,{date:n,time:i,savedAt:r})=>h(s.querySelector("small"),`${X(n)} ${i} in town \xB7 saved ${qs.format(r)}`)),t}async attempt(e,t){if(this.isBusy)return;this.isBusy=
!0,h(c("saves-problem"),""),h(c("saves-done"),"Working\u2026");let s=await t().catch(n=>(h(c("saves-problem"),`${e}: ${w.from(n).message}.`),""));h(c("saves-don\
e"),s),this.isBusy=!1,await this.list().catch(()=>{})}async mayWrite(e){return!(await this.list()).some(t=>t.name===e)||confirm(`Replace the save \u201C${e}\u201D?`)}async save(e){
if(e==="")throw new w("invalid_request","it needs a name");return await this.mayWrite(e)?(await this.api.save(e),`Saved \u201C${e}\u201D.`):""}async upload(e){let t=e.
name.replace(/(.)\.json$/i,"$1");return await this.mayWrite(t)?(await this.api.putSaveFile(t,await e.text()),`Uploaded \u201C${t}\u201D. It has not been loaded.`):
""}async load(e){return confirm(`Load \u201C${e}\u201D for every player? What has not been saved is lost.`)?(await this.api.loadSave(e),this.onLoaded(),`Loaded \
\u201C${e}\u201D.`):""}async download(e){return zs(`${e}.json`,await this.api.saveFile(e)),"The file holds every resident's private talk."}async remove(e){return confirm(
`Delete the save \u201C${e}\u201D?`)?(await this.api.deleteSave(e),`Deleted \u201C${e}\u201D.`):""}};var Gs=80,Vs=30,Us=400;function Bt({props:o,damage:e,balls:t}){let s=({placementId:i,zone:r})=>r?`${i} \xB7 ${r}`:i,n=new Set(e.map(s));return[...o.map(i=>{let r=!n.
has(s(i));return{...i,key:s(i),state:r?"Whole":"Broken",canHit:r}}),...t.map(i=>({...i,key:s(i),label:"Ball",state:i.moving?"Rolling":"At rest",canHit:!0}))]}function qt(...o){
let[e=[],...t]=o,s=(n,i)=>p("tr",{},...i.map(r=>p(n,{},r)));return p("table",{},p("thead",{},s("th",e)),p("tbody",{},...t.map(n=>s("td",n))))}var De=class{constructor(e,t,s,n){
this.api=e;this.map=t;this.nameOf=s;this.timeRuns=n;c("start-over").addEventListener("click",()=>{confirm("Mend everything, and put this map's markets and place\
d NPCs back as they began?")&&this.act(i=>e.startOver(i))}),setInterval(()=>document.hidden||void this.look(),Gs)}api;map;nameOf;timeRuns;rows=new k(c("props"));scene;isStale=!0;asking=!1;markStale(){
this.isStale=!0}async look(){let{mapId:e}=this.map,t=!!this.scene&&(this.scene.debris.length>0||this.scene.balls.some(n=>n.moving)),s=this.isStale||e!==this.scene?.
mapId||t&&this.timeRuns();if(!(this.asking||e===void 0||!s)){[this.asking,this.isStale]=[!0,!1];try{let n=this.scene=await this.api.sceneWithLayout(e);this.map.
showScene(n),c("scene").hidden||this.show(n,await this.api.economy(e))}catch(n){if(!(n instanceof w))throw n;this.scene&&(this.scene={...this.scene,mapId:e,debris:[],
balls:[]})}finally{this.asking=!1}}}async act(e){h(c("scene-problem"),""),await e(this.scene?.mapId??"").catch(t=>h(c("scene-problem"),`That did not work: ${w.from(
t).message}.`))}hit(e){let t=this.scene&&Bt(this.scene).find(a=>a.key===e);if(!t)return;let{x:s,y:n,radius:i}=t,r={radius:4,height:200};this.act(a=>this.api.drive(
a,{...r,from:[s-i-Vs,n],to:[s-i,n],velocity:[Us,0]}))}show(e,t){let s=Bt(e),n=s.length+Object.keys(t.markets).length===0;h(c("scene-note"),n?"Nothing on this ma\
p breaks or trades. A Dream scene adds both.":""),c("start-over").hidden=n,c("props-title").hidden=s.length===0,this.rows.show(s,({key:i})=>i,({key:i,label:r})=>p(
"li",{},p("span",{},r,p("small",{},i)),p("em"),S(()=>this.hit(i),"Hit")),(i,{state:r,canHit:a})=>{h(i.querySelector("em"),r),i.classList.toggle("broken",!a),i.querySelector(
"button")?.toggleAttribute("disabled",!a)}),K(c("ledger"),this.ledger(e,t))}ledger({goods:e,tasks:t},{markets:s,accounts:n}){let i=Object.values(s).flatMap(a=>{
let l=a.open?a.staffed?"Open":"Unstaffed":"Closed",d=Object.entries(a.goods).map(([m,u])=>[e[m]?.label??m,u>0?String(u):"Sold out",String(a.prices[m]??"\u2013")]);
return[p("h3",{},a.label),p("p",{},`${l} \xB7 ${this.nameOf(a.npcId)} \xB7 ${a.credits} credits`),qt(["Good","Stock","Price"],...d)]}),r=Object.values(n).map(({
npcId:a,task:l,credits:d,satiety:m})=>{let u=l&&t[l.taskId],g=u&&"label"in u?` \xB7 ${u.label}`:"";return[this.nameOf(a)+g,String(d),m.toFixed(0)]});return r.length===
0?i:[...i,p("h3",{},"Accounts"),qt(["Who","Credits","Satiety"],...r)]}};var Kt=200,Xs=20,lt="The reply broke off here.",O=(o,e)=>p("p",{class:o},e),zt=(o,e)=>O(`said mine${e?" private":""}`,o),Gt=()=>JSON.parse(sessionStorage.getItem(
"brokenReplies")??"[]");function Js({role:o,text:e,private:t}){let s=p("div",{},o==="user"?zt(e,t):O("said",e));return o==="assistant"&&Gt().includes(e)&&(s.firstElementChild?.
classList.add("broken"),s.append(O("note problem",lt))),{element:s,settledAt:0}}var We=class{constructor(e,t){this.message=e;this.sent=zt(e,t),this.element=p("d\
iv",{},this.sent,this.answer)}message;settledAt=1/0;failedMessage;element;sent;answer=O("said waiting","\u2026");soFar="";stream(e){return this.answer.textContent=
this.soFar+=e}finish(e,t,s){Object.assign(this.answer,{className:t?"said":"said broken",textContent:e}),t||(this.element.append(O("note problem",lt)),sessionStorage.
setItem("brokenReplies",JSON.stringify([...Gt(),e].slice(-Xs)))),this.element.append(...s.map(n=>O("note",n))),this.settledAt=performance.now()}fail(e){this.failedMessage=
this.message,this.sent.classList.add("failed"),this.answer.className="said broken",this.soFar===""&&this.answer.remove(),this.element.append(O("note problem",this.
soFar===""?e:`${lt} ${e}`))}},He=class{element=c("transcript");hint=O("note","");entries=new Map;npcId="";constructor(){new ResizeObserver(()=>this.scrollDown()).
observe(this.element)}show(e){this.npcId=e,b(this.element,this.hint,...(this.entries.get(e)??[]).map(({element:t})=>t)),this.scrollDown()}setName(e){h(this.hint,
`You walk up to ${e} as a resident. Say something, or choose Interact to do what a player's key would.`)}addLine(e,t,s){this.add(e,{element:p("div",{},O(t,s)),settledAt:performance.
now()})}add(e,t){let s=this.entries.get(e)??[];this.entries.set(e,s),s.push(t)>Kt&&s.shift()?.element.remove(),e===this.npcId&&(this.element.append(t.element),this.
scrollDown())}rebuild({sessions:e},t,s){let n=new Map(e.map(({npcId:i,turns:r})=>[i,r]));for(let i of s===void 0?new Set([...this.entries.keys(),...n.keys()]):[
s]){let r=n.get(i)??[],a=r.filter(({role:d})=>d==="user").pop()?.text,l=(this.entries.get(i)??[]).filter(({settledAt:d,failedMessage:m})=>d>t&&!(m&&m===a));this.
entries.set(i,[...r.map(Js),...l].slice(-Kt))}this.show(this.npcId)}scrollDown(){this.element.scrollTop=this.element.scrollHeight}};var Ys=3,Qs=12e4,Vt="console-";function Zs({emotion:o,gesture:e,act:t,fallbackReason:s},n){return[[o==="neutral"?null:o,e].filter(Boolean).join(" \xB7 "),t?Wt(t,
n):"",s?`A stock line, because ${ae(s)}.`:""].filter(Boolean)}function en({code:o,message:e}){return o==="network"||o==="timeout"?"The service stopped answering\
, so this may not have been heard.":`Not sent: ${e}.`}var je=class{constructor(e,t,s,n,i){this.api=e;this.visitor=t;this.transcript=s;this.speech=n;this.names=i;
c("composer").addEventListener("submit",r=>{r.preventDefault();let a=this.input.value.trim();this.input.value="",a!==""&&this.say(this.npcId,a)})}api;visitor;transcript;speech;names;input=c(
"message");tabId=`${Vt}${Math.random().toString(36).slice(2)}-`;awaited=new Map;sent=0;streams=0;npcId="";async recall(e){let t=performance.now();try{this.transcript.
rebuild(await this.api.exportMemory(I),t,e)}catch(s){if(!(s instanceof w))throw s}}takeReply(e){let{requestId:t,targetUserId:s,npcId:n}=e;s!==I||!t?.startsWith(
Vt)||(this.awaited.get(t)?.(e),t.startsWith(this.tabId)||this.recall(n))}async say(e,t){let{isPrivate:s}=this.visitor,n=new We(t,s);this.transcript.add(e,n);let i=`${this.
tabId}${++this.sent}`;try{let r=await this.visitor.approach(e,a=>{let l={...a,message:t,requestId:i};return this.streams<Ys?this.stream(e,l,n):this.sayAndListen(
e,l)});n.finish(r.text,!r.incomplete,Zs(r,this.names))}catch(r){n.fail(en(w.from(r))),e===this.npcId&&s===this.visitor.isPrivate&&(this.input.value||=t)}this.transcript.
scrollDown()}stream(e,t,s){this.streams+=1;let n=i=>{this.speech.say(e,s.stream(i)),e===this.npcId&&this.transcript.scrollDown()};return this.api.say(e,t,n).finally(
()=>this.streams-=1)}sayAndListen(e,t){return new Promise((s,n)=>{this.awaited.set(t.requestId,s),setTimeout(()=>n(new w("timeout","no reply came")),Qs),this.api.
sayLater(e,t).catch(n)}).finally(()=>this.awaited.delete(t.requestId))}};var Fe=class{constructor(e){this.panel=e;let t=n=>{n.preventDefault(),n.stopPropagation()},s=({target:n})=>n instanceof Element&&n.closest("#choices, #press")!==
null;e.addEventListener("click",n=>n.detail>1&&s(n)&&t(n),!0),e.addEventListener("keydown",n=>["Enter"," "].includes(n.key)&&s(n)&&this.isRepeat(n)&&t(n),!0)}panel;timer;changedAt=-1/0;lastKey="";settle(){
this.changedAt=performance.now(),this.panel.classList.add("settling"),clearTimeout(this.timer),this.timer=setTimeout(()=>this.panel.classList.remove("settling"),
500)}isRepeat({key:e,repeat:t}){let s=e===this.lastKey&&performance.now()-this.changedAt<500;return this.lastKey=e,t||s}};var Ut=-1,dt=0,tn=0,Be=class{constructor(e,t,s){this.api=e;this.visitor=t;this.transcript=s;c("press").addEventListener("click",()=>{this.step(async n=>{let i=await t.
approach(n,r=>e.press(n,r));if(i?.type==="npc_dialog")return i;i?s.addLine(n,"said",i.text):s.addLine(n,"note","No scripted line here. Try saying something.")})})}api;visitor;transcript;guard=new Fe(
c("talk"));npcId="";shown;call;open(e){this.npcId=e,this.call=void 0,this.show(void 0),this.guard.settle()}takeKey(e){let{shown:t}=this;if(!t||c("talk").hidden)
return!1;let s=/^[1-9]$/.test(e.key)?Number(e.key):1/0;if(e.key==="Escape"&&this.call)return!1;if(e.key==="Escape")this.choose(t,Ut);else{if(s>Math.max(1,t.choices.
length))return!1;this.guard.isRepeat(e)||this.choose(t,t.choices.length===0?dt:s)}return!0}async checkIfEnded(){let{shown:e}=this;if(!e||this.call)return;let s=await this.
api.choose(e.npcId,{userId:I,choice:dt,entered:tn}).then(()=>{},n=>w.from(n));e!==this.shown||this.call||s?.code!=="not_found"&&!s?.message.includes("no convers\
ation")||(this.show(void 0),this.transcript.addLine(e.npcId,"note","The conversation was cut short."))}choose(e,t){this.step(s=>{let n=e.choices[t-1];return n&&
this.transcript.addLine(s,"said mine",n.text),this.api.choose(s,{userId:I,choice:t,entered:e.entered})})}async step(e){if(this.call)return;let{npcId:t}=this,s=this.
call={},n=await e(t).catch(i=>{this.transcript.addLine(t,"note problem",`That did not work: ${w.from(i).message}.`)});n?.line&&this.transcript.addLine(t,"said",
n.line),s===this.call&&(this.call=void 0,this.show(n&&!n.closed?n:void 0),n&&await this.visitor.showPurse())}show(e){if(e===this.shown)return;let t=c("talk").contains(
document.activeElement);this.shown=e,this.guard.settle();let s=(i,r,a)=>e&&S(()=>this.choose(e,a),p("kbd",{},i),r),n=e?.choices.map(({text:i},r)=>s(String(r+1),
i,r+1))??[];b(c("choices"),...n.length>0?[...n,s("Esc","Walk away",Ut)]:[s("1","Leave",dt)]),t&&(c("choices").querySelector("button")??c("press")).focus()}};var qe=class{constructor(e,t,s,n,i){this.town=t;this.visitor=new fe(e,t,s,n),this.chat=new je(e,this.visitor,this.transcript,s.speech,i),this.dialog=new Be(e,this.
visitor,this.transcript),this.chat.recall()}town;transcript=new He;visitor;chat;dialog;open(e=""){this.visitor.leave(),this.chat.npcId=e,this.dialog.open(e),this.
transcript.show(e),this.refresh()}takeKey(e){return this.dialog.takeKey(e)}takeReply(e){this.chat.takeReply(e)}startAfresh(){this.chat.recall()}refresh(){this.transcript.
setName(this.town.npc(this.chat.npcId)?.name??"them")}async poll(){await Promise.all([this.visitor.refreshPurse(),this.dialog.checkIfEnded()])}};var sn=[0,1,10,60,600];function nn(o){let{code:e,message:t}=w.from(o);return["unauthenticated","forbidden","not_found"].includes(e)?"Time did not change: this t\
ab's test token is from an earlier run. Open the link that the service printed.":`Time did not change: ${t}.`}var Ke=class{constructor(e,t,s){this.api=e;this.clock=
t;this.onSkipped=s;let n=S(()=>this.send({advanceMs:this.hourMs}),"+1 h");b(c("time-controls"),...this.scales.map(({element:i})=>i),n),c("freeze").addEventListener(
"click",()=>{this.freeze(!t.frozen)})}api;clock;onSkipped;scales=sn.map(e=>({timeScale:e,element:S(()=>this.send({timeScale:e}),e===0?"Pause":`${e}\xD7`)}));hourMs=0;takeStatus(e){
c("time-controls").hidden=e.env!=="development"||!this.api.options.testToken,this.hourMs=Math.round(e.dayLengthMinutes*6e4/24)}refresh(){let{date:e,time:t}=this.
clock.calendar();h(c("date"),X(e)),h(c("time"),t),h(c("freeze"),this.clock.frozen?"Thaw":"Freeze"),c("frozen").hidden=!this.clock.frozen;for(let{timeScale:s,element:n}of this.
scales)z(n,s===this.clock.timeScale)}async freeze(e){h(c("time-problem"),"");try{await this.api.setClock({frozen:e})}catch(t){h(c("time-problem"),`Time did not \
change: ${w.from(t).message}.`)}}send(e){let t=s=>{this.clock.set(s.now,s),e.advanceMs&&this.onSkipped(),this.refresh()};h(c("time-problem"),""),this.api.testTime(
e).then(t,s=>h(c("time-problem"),nn(s)))}};var Xt={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function F(o,e){return p("li",{},p("span",{},o),p("b",{},e.toLocaleString(
"en")))}function rn({plannerConfigured:o,model:e}){let t=(n,i)=>p("p",{class:"card"},p("strong",{},n),i);if(!o)return t("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${e.missingSettings.join(", ")}.`);let s=e.lastError?`The last error was: ${e.lastError}`:"No call has failed.";return t(
e.paused?"Calls to the model are paused":"A model is set up",s)}function Jt(o,e){let{tokensToday:t,dailyTokenBudget:s,tokensByPurpose:n}=e.model,i=Object.entries(
Xt).map(([u,g])=>({...g,tokens:n[u]})),r=Math.max(s,t,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",l=i.map(({colour:u,tokens:g,label:y})=>D(u,g/r,y)),
d=i.map(({colour:u,tokens:g,label:y})=>F(p("span",{class:"key","data-kind":u},y),g)),m=e.fallbacks.map(({purpose:u,reason:g,count:y})=>F(`${Xt[u].label}: ${ae(g)}`,
y));b(o,rn(e),!e.storage.ok&&p("p",{class:"problem"},`The state file cannot be written: ${e.storage.lastError}`),p("h3",{},"Tokens today"),p("p",{class:"figure"},
p("strong",{},t.toLocaleString("en")),a),p("div",{class:"bar budget","aria-hidden":"true"},...l),p("ul",{class:"facts"},...d),p("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),p("h3",{},"Work"),p("ul",{class:"facts"},F("Days planned by the model",e.plans.model),F("Of those, reused from an \
earlier day",e.reusedPlans),F("Days from the routine",e.plans.fallback),F("Plans waiting",e.pendingPlans),F("Calls",e.model.calls),F("Failed calls",e.model.failures)),
m.length>0&&p("h3",{},"Fallbacks"),p("ul",{class:"facts"},...m))}var on=250,an=3e3,cn=20,ln=6e4,ze=class{constructor(e,t,s){this.api=e;this.link=t;let{town:n}=t,i=()=>this.atlas;this.atlas=new oe(s),this.map=new Se(this.atlas,
n,{npc:a=>this.choose(a),point:a=>this.news.isShown&&this.news.takePoint(a),overlay:()=>this.person.mind.overlay??this.news.overlay}),this.people=new Ae(i,n,{npc:a=>this.
choose(a),place:a=>this.map.showPlace(a)}),this.happenings=new ge(e),this.news=new $e(e,i,n,this.names,this.map,this.happenings,a=>this.choose(a));let r=new Me(
e,this.names,n.clock,this.happenings,{npc:a=>this.choose(a),happening:a=>this.watch(a)});this.person=new Ce(e,i,n,r),this.talk=new qe(e,n,this.map,()=>this.atlas.
world.interactRadius,this.names),this.time=new Ke(e,n.clock,()=>this.map.speech.clear()),this.matches=new Pe(e),this.saves=new _e(e,()=>this.startAfresh()),this.
scene=new De(e,this.map,this.names.npc,()=>n.clock.timeScale>0),this.nameTown(),t.listener={event:a=>this.takeEvent(a),mended:()=>this.startAfresh()},c("back").
addEventListener("click",()=>this.choose(void 0)),addEventListener("keydown",a=>this.takeKey(a)),this.refresh(),setInterval(()=>this.refresh(),on),this.poll(),setInterval(
()=>document.hidden||void this.poll(),an)}api;link;atlas;map;people;person;talk;time;matches;saves;scene;happenings;news;names={npc:e=>this.link.town.npc(e)?.name??
e,place:e=>this.atlas.placeName(e),map:e=>this.atlas.mapName(e)};showTab=ue(["people","news","scene","usage","matches","saves"],e=>{this.townHasChanged=!0,e==="\
news"?this.news.poll().catch(()=>{}):this.news.closeForm(),e==="scene"&&this.scene.markStale(),e==="usage"&&this.poll(),e==="matches"&&this.matches.poll(),e==="\
saves"&&this.saves.poll().catch(()=>{})});isPolling=!1;worldDueAt=0;townHasChanged=!0;usageShown="";lastEventAt=-1/0;takeEvent(e){let{map:t}=this;this.townHasChanged=
!0,e.type==="npc_snapshot"&&e.at<this.lastEventAt&&this.startAfresh(),this.lastEventAt=e.at,e.type==="npc_spoke"&&this.talk.takeReply(e),e.mapId===t.mapId&&/^(scene_|market_|task_|npc_snapshot)/.
test(e.type)&&this.scene.markStale(),e.type==="npc_plan_changed"&&e.npcId===this.person.npcId&&this.person.loadPlan(),e.type==="npc_learned"&&this.news.takeLearned(
e),e.type==="npc_conversation"&&t.speech.converse(e),e.type==="npc_spoke"&&(!e.private||e.targetUserId===I)&&t.speech.say(e.npcId,e.text)}startAfresh(){this.link.
town.npc(this.person.npcId??"")||this.choose(void 0),this.map.speech.clear(),this.map.setAtlas(this.atlas),this.talk.startAfresh(),this.worldDueAt=0,this.poll()}choose(e){
let t=this.person.npcId;this.map.choose(e),e!==t&&(this.townHasChanged=!0,this.person.open(e),this.talk.open(e),e===void 0&&t!==void 0&&(this.news.isShown?this.
news:this.people).focus(t))}watch(e){this.choose(void 0),this.showTab("news"),this.news.watch(e)}takeKey(e){if(!(e.ctrlKey||e.metaKey||e.altKey||e.isComposing||
(e.target instanceof HTMLInputElement||e.target instanceof HTMLSelectElement)&&e.key!=="Escape")&&!(e.key==="Escape"&&e.repeat)){if(this.talk.takeKey(e))return e.
preventDefault();if(e.key==="Escape"&&this.news.isShown)return this.news.backToList();(e.key==="Escape"||e.key==="/")&&this.choose(void 0),e.key==="/"&&(e.preventDefault(),
this.showTab("people"),c("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),this.talk.refresh(),this.townHasChanged&&(this.townHasChanged=
!1,c("people").offsetParent&&this.people.refresh(),this.news.refresh(),this.map.refreshSwitches())}async poll(){if(!this.isPolling){this.isPolling=!0;try{let e=await this.
link.status();this.time.takeStatus(e),this.scene.markStale();let{model:t,plans:s,reusedPlans:n,pendingPlans:i,fallbacks:r,storage:a}=e,l=JSON.stringify([t,s,n,i,
r,a]);l!==this.usageShown&&Jt(c("usage"),e),this.usageShown=l,wt(await this.link.watch(this.happenings.loadCalendar()),this.names);let{person:d,talk:m,news:u,saves:g}=this,
y=[d.loadPlan(),d.mind.load(),m.poll(),u.poll(),g.poll()];await this.link.watch(Promise.all(y)),performance.now()>=this.worldDueAt&&await this.link.watch(this.loadWorld())}catch(e){
if(!(e instanceof w))throw e}finally{this.isPolling=!1}}}async loadWorld(){let e=performance.now(),t=await this.api.world(),s=JSON.stringify(t)===JSON.stringify(
this.atlas.world);this.worldDueAt=e+Math.min(ln,cn*(performance.now()-e)),!s&&(this.link.renew(),this.atlas=new oe(t),this.map.setAtlas(this.atlas),this.townHasChanged=
!0,this.nameTown())}nameTown(){let{name:e,language:t}=this.atlas.world;document.title=`${e} \xB7 world-npc`,h(c("town-name"),e);for(let s of document.querySelectorAll(
".town-text"))s.setAttribute("lang",t)}};var dn=1500,pn=2500,Ge=class{constructor(e,t){this.api=e;this.onRefused=t;this.ready=new Promise(s=>this.onReady=s),this.feed=this.follow()}api;onRefused;town=new q;listener;ready;onReady=()=>{};feed;isBroken=!1;isSlow=!1;renew(){
this.isBroken||(this.feed.close(),this.feed=this.follow())}status(){return this.watch(this.feed.sync())}async watch(e){let t=i=>{this.isSlow=i,this.show()},s=setTimeout(
()=>t(!0),pn),n=await e.finally(()=>clearTimeout(s));return t(!1),n}follow(){let e=new re(this.api,{town:this.town,watch:!0});return e.on("event",t=>this.listener?.
event(t)),e.on("connected",()=>{this.isBroken&&this.listener?.mended(),this.isBroken=this.isSlow=!1,this.show(),this.onReady()}),e.on("disconnected",({error:t,willRetry:s})=>{
if(e.close(),this.isBroken=!0,this.show(),!s)return this.onRefused(t);setTimeout(()=>this.feed=this.follow(),Math.max(dn,t.retryAfterMs??0))}),e}show(){h(c("lin\
k"),this.isBroken||this.isSlow?"The service is not answering. Trying again\u2026":"")}};var hn=20,mn=3e3,pt=o=>`/worlds/${encodeURIComponent(o)}/console`;function ht(){let o=/^\/worlds\/([^/]+)\/console/.exec(location.pathname)?.[1];return o&&decodeURIComponent(
o)}function Yt(o){try{let e=atob((o.split(".")[1]??"").replaceAll("-","+").replaceAll("_","/")),t=new TextDecoder().decode(Uint8Array.from(e,n=>n.charCodeAt(0))),
{npc_world:s}=JSON.parse(t);return s===void 0?void 0:[...new Set([s].flat().map(String))].sort()}catch{return}}function Qt(o,e){c("world").hidden=!1,h(c("world-\
id"),o),c("all-worlds").hidden=Yt(e)?.length===1}var Ve=class{constructor(e,t,s){this.api=e;this.onRefused=s;this.named=Yt(t)}api;onRefused;rows=new k(c("world-\
list"));from=c("worlds-from");named;cursors=[];next=null;asks=0;async open(){let e=sessionStorage.getItem("notice")??"";sessionStorage.removeItem("notice");let t=await this.
ask(),[s]=t.worlds;if(s&&this.named?.length===1&&!e)return location.replace(pt(s.worldId));this.named||await this.offerTemplates(),this.from.addEventListener("i\
nput",()=>this.turnTo([])),c("worlds-previous").addEventListener("click",()=>this.turnTo(this.cursors.slice(0,-1))),c("worlds-next").addEventListener("click",()=>this.
next&&this.turnTo([...this.cursors,this.next])),document.title="Worlds \xB7 world-npc",h(c("worlds-problem"),e),this.show(t),c("worlds").hidden=!1,setInterval(()=>document.
hidden||c("worlds").hidden||void this.load(),mn)}async offerTemplates(){let{templates:e}=await this.api.templates();b(c("template"),...e.map(t=>p("option",{value:t},
t))),c("new-world").hidden=!1,c("new-world").addEventListener("submit",t=>{t.preventDefault();let s=c("new-world-id").value.trim();this.attempt("It was not made",
async()=>{await this.api.createWorld(s,{template:c("template").value}),location.assign(pt(s))})})}async ask(){if(this.named)return{worlds:await this.entries(this.
named),next:null};let e=this.cursors.at(-1),t=this.from.value,[s,n]=await Promise.all([this.entries(e===void 0&&t?[t]:[]),this.api.worlds({limit:hn,cursor:e??(t||
void 0)})]);return{worlds:[...s,...n.worlds],next:n.next}}async entries(e){let t=s=>{if(["not_found","invalid_request"].includes(w.from(s).code))return[];throw s};
return(await Promise.all(e.map(s=>this.api.hostedWorld(s).catch(t)))).flat()}turnTo(e){this.cursors=e,this.next=null,this.load()}async load(){let e=++this.asks;
try{let t=await this.ask();if(e!==this.asks)return;t.worlds.length===0&&this.cursors.length>0?this.turnTo(this.cursors.slice(0,-1)):this.show(t)}catch(t){let s=w.
from(t);if(s.code==="unauthenticated")return this.onRefused(s);e===this.asks&&h(c("worlds-note"),`The list is not up to date: ${s.message}.`)}}show({worlds:e,next:t}){
this.next=t,this.rows.show(e,({worldId:n})=>n,({worldId:n})=>p("li",{},p("a",{href:pt(n)},p("strong",{},n),p("small")),p("span",{class:"state"}),!this.named&&S(
()=>this.remove(n),"Delete")),(n,{template:i,awake:r,tokensToday:a})=>{n.classList.toggle("awake",r),h(n.querySelector("small"),`${i} \xB7 ${a.toLocaleString("e\
n")} tokens today`),h(n.querySelector(".state"),r?"Awake":"Asleep")});let s=t!==null||this.cursors.length>0;c("world-pages").hidden=!s,c("worlds-previous").disabled=
this.cursors.length===0,c("worlds-next").disabled=t===null,s&&(this.from.hidden=!1),h(c("worlds-note"),this.note(e.length))}note(e){return this.named?e>0?"This \
token reaches only these.":"No world that this token names exists.":e>0?"Opening a world wakes it.":this.from.value?"No world has that id, or a later one.":"The\
re is no world yet."}remove(e){confirm(`Delete the world \u201C${e}\u201D and all of its saves? This cannot be undone.`)&&this.attempt("It was not deleted",async()=>{
await this.api.deleteWorld(e),await this.load()})}async attempt(e,t){h(c("worlds-problem"),"");try{await t()}catch(s){h(c("worlds-problem"),`${e}: ${w.from(s).message}\
.`)}}};function es(){let o=new URLSearchParams(location.hash.slice(1));if(!o.has("token"))return!1;for(let e of["token","time"])sessionStorage.setItem(e,o.get(e)??"");
return history.replaceState(null,"",location.pathname),!0}function mt(o){let e=o?.code==="forbidden"?"it is not a backend's token":o?.message;c("app").hidden=c(
"worlds").hidden=!0,c("sign-in").hidden=!1;let t=o?.code==="unauthenticated"?" If the service has printed a new link, open that.":"";h(c("sign-in-problem"),e?`T\
he console could not open: ${e}.${t}`:""),c("token").focus()}function ts(o){let e=ht();if(e===void 0||["unauthenticated","forbidden","network","timeout"].includes(
o.code))return mt(o);sessionStorage.setItem("notice",`\u201C${e}\u201D cannot be shown: ${o.message}.`),location.replace("/console")}async function un(o){let e=new ie(
{url:location.origin,token:o,testToken:sessionStorage.getItem("time")??"",fetch:(r,a)=>fetch(r,{...a,keepalive:a?.method==="DELETE"})}),t=ht(),s=t===void 0?e:e.
inWorld(t),n=await s.world().catch(r=>{if(s!==e||w.from(r).code!=="not_found")throw r});if(!n)return new Ve(e,o,mt).open();let i=new Ge(s,ts);await i.ready,t!==
void 0&&Qt(t,o),c("app").hidden=!1,new ze(s,i,n)}c("sign-in").addEventListener("submit",o=>{o.preventDefault(),sessionStorage.setItem("token",c("token").value.trim().
replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>es()&&location.reload());es();var Zt=sessionStorage.getItem("token");Zt?un(Zt).
catch(o=>ts(w.from(o))):mt();
