// Made by "scripts/web bundle" from console/src. Do not edit.
var g=class o extends Error{constructor(t,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=t;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(t){return t instanceof o?t:new o("network",t instanceof Error?t.message:String(t),{cause:t})}};async function jt(o){return typeof o=="string"?o:o()}function rt(o,e){return o.code==="unauthenticated"?typeof e!="function":["forbidden","not_found","invalid_r\
equest"].includes(o.code)}function Ke(o,e){let t=Number(e?.headers.get("Retry-After")),s={status:e?.status,retryAfterMs:t>0?t*1e3:void 0};try{let{error:n}=JSON.
parse(o);if(typeof n.code=="string")return new g(n.code,n.message,s)}catch{}return new g("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function Bt(o){
let e={};for(let t of o.split(`
`))t.startsWith("id: ")&&(e.id=t.slice(4)),t.startsWith("data: ")&&(e.data=t.slice(6));return e}var re=class{constructor(e){this.options=e}options;async text(e){
let t="";for await(let s of this.read(e))t+=s;return t}async json(e){let t=await this.text(e);return t===""?void 0:JSON.parse(t)}async*stream(e){let t="";for await(let s of this.
read({...e,headers:{Accept:"text/event-stream"}})){let n=(t+s).split(`

`);t=n.pop()??"",yield*n.map(Bt)}}async*read(e){let t=new AbortController,s=()=>t.abort(new g("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(e.waitMs??0),i=a=>{let c=setTimeout(()=>t.abort(new g("timeout","the service did not answer")),n);return a.finally(()=>clearTimeout(c))};e.signal?.aborted&&s(),
e.signal?.addEventListener("abort",s);let r=!1;try{let a=await i(this.send(e,t.signal));if(!a.ok)throw Ke(await i(a.text()),a);let c=a.body?.getReader(),l=new TextDecoder;
for(;c;){let{done:h,value:u}=await i(c.read());if(h)break;yield l.decode(u,{stream:!0})}r=!0}catch(a){throw g.from(t.signal.aborted?t.signal.reason:a)}finally{e.
signal?.removeEventListener("abort",s),r||s()}}async send({method:e,path:t,query:s={},body:n,headers:i},r){let a=new URL(this.options.url.replace(/\/+$/,"")+t);
for(let[l,h]of Object.entries(s))h!==void 0&&a.searchParams.set(l,String(h));let c=await jt(this.options.token??"");return(this.options.fetch??fetch)(a,{method:e,
signal:r,body:n&&JSON.stringify(n),headers:{...c&&{Authorization:`Bearer ${c}`},...n&&{"Content-Type":"application/json"},...i}})}};var Ft=15e3,Kt=6e5;function f(o,...e){return"/world-npcs"+String.raw(o,...e.map(encodeURIComponent))}var ee=class{constructor(e){this.options=e;this.http=new re(
e)}options;http;health(){return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(f`/status`)}world(){
return this.get(f`/world`)}snapshot(e){return this.get(f`/maps/${e}/snapshot`)}npcs(e={}){return this.get(f`/npcs`,e)}npc(e){return this.get(f`/npcs/${e}`)}plan(e){
return this.get(f`/npcs/${e}/plan`)}events(e={}){return this.http.json({method:"GET",path:f`/events`,query:e,waitMs:e.wait})}async*eventStream(e,t){let s=e.after,
n={method:"GET",path:f`/events`,query:e,signal:t,waitMs:Ft};for await(let{id:i,data:r}of this.http.stream(n)){if(r!==void 0&&i===void 0)throw Ke(r);s=Number(i??
s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(r)}}}place(e,t){return this.put(f`/residents/${e}/presence`,t)}placeMany(e){return this.post(f`/presence`,{
residents:e})}leave(e){return this.delete(f`/residents/${e}/presence`)}async say(e,t,s){let n=f`/npcs/${e}/interact`;if(!s)return this.post(n,t);for await(let{data:i}of this.
http.stream({method:"POST",path:n,body:t})){if(i===void 0)continue;let r=JSON.parse(i);if(r.type==="npc_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.
type==="npc_interaction_error")throw new g(r.code,r.message)}throw new g("network","the reply was cut short")}async sayLater(e,t){await this.post(f`/npcs/${e}/interact`,
{...t,wait:!1})}press(e,t={}){return this.post(f`/npcs/${e}/interact`,t)}choose(e,t){return this.post(f`/npcs/${e}/choose`,t)}endTalk(e,t){return this.delete(f`/npcs/${e}/interact`,
{userId:t})}speak(e,t){return this.post(f`/npcs/${e}/say`,t)}async hold(e,t){await this.put(f`/npcs/${e}/hold`,t)}release(e,t){return this.delete(f`/npcs/${e}/hold`,
{userId:t})}mind(e,t){return this.get(f`/npcs/${e}/mind`,{userId:t})}setLiking(e,t){return this.patch(f`/npcs/${e}/mind`,t)}lastPrompt(e){return this.get(f`/npcs/${e}/prompt`)}flags(e){
return this.get(f`/residents/${e}/flags`)}setFlags(e,t){return this.patch(f`/residents/${e}/flags`,t)}worldFlags(){return this.get(f`/flags`)}setWorldFlags(e){return this.
patch(f`/flags`,e)}exportMemory(e){return this.get(f`/residents/${e}/memory`)}recall(e,t){return this.get(f`/residents/${e}/memory`,t)}async eraseMemory(e,t="ta\
lk"){await this.delete(f`/residents/${e}/memory`,{scope:t})}async forget(e,t){await this.delete(f`/residents/${e}/memory`,t)}notices(){return this.get(f`/notices`)}postNotice(e){
return this.post(f`/notices`,e)}liftNotice(e){return this.delete(f`/notices/${e}`)}sendOnErrand(e,t){return this.post(f`/npcs/${e}/errands`,t)}cancelErrand(e,t){
return this.delete(t?f`/npcs/${e}/errands/${t}`:f`/npcs/${e}/errands`)}setNpcPresence(e,t){return this.put(f`/npcs/${e}/presence`,t)}reload(){return this.post(f`/reload`,
{})}setClock(e){return this.post(f`/clock`,e)}testTime(e){let t={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:f`/test-time`,
body:e,headers:t,waitMs:Kt})}happenings(){return this.get(f`/happenings`)}startHappening(e){return this.post(f`/happenings`,e)}happening(e){return this.get(f`/happenings/${e}`)}forgetHappening(e){
return this.delete(f`/happenings/${e}`)}calendar(){return this.get(f`/calendar`)}account(e){return this.get(f`/residents/${e}/account`)}changeAccount(e,t){return this.
post(f`/residents/${e}/account`,t)}drive(e,t){return this.post(f`/maps/${e}/drive`,t)}scene(e){return this.get(f`/maps/${e}/scene`)}sceneWithLayout(e){return this.
get(f`/maps/${e}/scene`,{layout:"true"})}reset(e,t){return this.post(f`/maps/${e}/reset`,{userId:t})}startOver(e,t={}){return this.post(f`/maps/${e}/start-over`,
t)}commerce(e,t){return this.post(f`/residents/${e}/commerce`,t)}economy(e){return this.get(f`/maps/${e}/economy`)}directors(e={}){return this.get(f`/directors`,
e)}putDirector(e,t={}){return this.put(f`/directors/${e}`,t)}tickDirector(e,t){return this.post(f`/directors/${e}/tick`,t)}director(e){return this.get(f`/directors/${e}`)}directorHistory(e){
return this.get(f`/directors/${e}/history`)}deleteDirector(e){return this.delete(f`/directors/${e}`)}waveSchedules(e={}){return this.get(f`/waves`,e)}putWaves(e,t={}){
return this.put(f`/waves/${e}`,t)}tickWaves(e,t){return this.post(f`/waves/${e}/tick`,t)}waves(e){return this.get(f`/waves/${e}`)}deleteWaves(e){return this.delete(
f`/waves/${e}`)}get(e,t){return this.http.json({method:"GET",path:e,query:t})}post(e,t){return this.http.json({method:"POST",path:e,body:t})}put(e,t){return this.
http.json({method:"PUT",path:e,body:t})}patch(e,t){return this.http.json({method:"PATCH",path:e,body:t})}delete(e,t){return this.http.json({method:"DELETE",path:e,
query:t})}};var oe=class{constructor(e=()=>performance.now()){this.localMs=e}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(e=this.now()){let t=this.day.reading+(e-this.day.world)*this.day.pace,
s=new Date(t).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(t-Date.parse(n))/6e4}}sync(e,t=0){this.anchor={world:e,local:this.localMs()-
t/2}}set(e,t,s=0){this.scale=t.timeScale;let n=t.paused?0:1440/t.dayLengthMinutes;this.day={world:e,reading:Date.parse(t.date)+t.timeMs,pace:n},this.sync(e,s)}witness(e){
e>this.now()&&this.sync(e)}};var ae=class{constructor(e={}){this.options=e}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.
connectedAt>5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:e=250,maxMs:t=15e3}=this.options;return Math.min(t,e*2**this.failures++)*(.5+Math.random()/2)}};var ce=class{listeners=new Map;on(e,t){let s=this.listeners.get(e)??new Set;return this.listeners.set(e,s.add(t)),()=>s.delete(t)}next(e,t=()=>!0){return new Promise(
s=>{let n=this.on(e,i=>{t(i)&&(n(),s(i))})})}emit(e,t){for(let s of[...this.listeners.get(e)??[]])try{s(t)}catch(n){queueMicrotask(()=>{throw n})}}relay(e){this.
emit(e.type,e)}};function qt(o,e){let t=o.slice(1).map(([r,a],c)=>{let[l,h]=o[c]??[r,a];return{x:r,y:a,dx:r-l,dy:a-h,length:Math.hypot(r-l,a-h)}}),s=(1-e)*t.reduce((r,a)=>r+a.length,
0);for(let{x:r,y:a,dx:c,dy:l,length:h}of t.reverse()){if(h>0&&s<=h+1e-6){let u=s/h;return{x:r-c*u,y:a-l*u,progress:e,heading:Math.atan2(l,c)}}s-=h}let[n,i]=o[0]??
[0,0];return{x:n,y:i,progress:e}}function ot(o,e){let t=o.endsAt-o.startedAt,s=t>0?Math.min(1,Math.max(0,(e-o.startedAt)/t)):1;switch(o.kind){case"walk":return qt(
o.path,s);case"transition":return{x:o.from.x,y:o.from.y,progress:s};case"perform":return{x:o.x,y:o.y,progress:s,heading:o.heading};default:return}}function at(o){let{npcId:e,name:t,role:s,meta:n,mapId:i,version:r,dailyGoal:a,planSource:c,activeAction:l,x:h,y:u}=o;return{npc:{npcId:e,name:t,role:s,meta:n,mapId:i,
version:r,dailyGoal:a,planSource:c,activeAction:l},x:h,y:u,ended:!1}}var j=class{constructor(e=new oe){this.clock=e}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(e){return(e===void 0?this.mapIds():[e]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],n=>n.npc))}npc(e){return this.find(e)?.npc}pose(e,t=this.
clock.now()){let s=this.find(e);if(s)return(s.ended?void 0:ot(s.npc.activeAction,t))??{x:s.x,y:s.y,progress:1}}reset(e){let t=new Map(e.npcs.map(s=>[s.npcId,at(
s)]));this.maps.set(e.mapId,{seq:e.seq,entries:t}),this.clock.set(e.at,e)}forget(e){this.maps.delete(e)}apply(e){let t=this.maps.get(e.mapId);if(e.type==="npc_s\
napshot"&&(!t||e.seq>=t.seq))return this.reset(e),!0;if(!t||e.seq<=t.seq)return!1;t.seq=e.seq,this.clock.witness(e.at),e.type==="npc_entered"&&t.entries.set(e.npcId,
at(e.npc)),e.type==="npc_left"&&t.entries.delete(e.npcId);let s="npcId"in e?t.entries.get(e.npcId):void 0;return s&&(e.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:e.dailyGoal,planSource:e.planSource}:e.type==="npc_action_started"&&e.version>s.npc.version?(s.npc={...s.npc,version:e.version,activeAction:e.action},
s.ended=!1):e.type==="npc_action_completed"&&e.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:e.x,y:e.y,ended:!0})),!0}find(e){
let t;for(let{entries:s}of this.maps.values()){let n=s.get(e);n&&(!t||n.npc.version>t.npc.version)&&(t=n)}return t}};var Vt=3e4,te=class extends ce{constructor(t,s={}){super();this.api=t;this.options=s;this.town=s.town??new j,this.cursor=s.after,this.backoff=new ae(s.retry),this.
follow()}api;options;town;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;hasGap=!1;close(){this.stop.abort(),clearTimeout(this.timer)}async sync(){
let t=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-t),s}async follow(){let t=new g("network","the event stre\
am ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(i){t=g.from(i)}if(clearTimeout(this.timer),this.stop.signal.aborted)return;
let s=!rt(t,this.api.options.token),n=Math.max(this.backoff.nextMs(),t.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{this.follow()},n)),t.code==="cursor_expir\
ed"?(this.hasGap=this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:t,willRetry:s})}async takeSnapshots(){let{mapId:t}=this.
options,s=t===void 0?(await this.api.world()).maps.map(r=>r.id):[t],n=[];for(let r of s)n.push(await this.api.snapshot(r));let i=n[0]?.seq??0;if(this.hasGap&&await this.
deliverKept(i),!this.stop.signal.aborted){for(let r of this.town.mapIds())this.town.forget(r);for(let r of n)this.town.reset(r);(this.hasGap||this.cursor===void 0)&&
(this.cursor=i),this.hasGap=this.needsSnapshots=!1;for(let r of n)this.deliver(r)}}async deliverKept(t){let s=a=>this.api.events({kept:!0,after:a,mapId:this.options.
mapId}),n=this.cursor!==void 0&&this.cursor<=t?this.cursor:0,{events:i,next:r}=await s(n).catch(a=>{if(g.from(a).code==="cursor_expired")return s(0);throw a});for(;i.
length>0;{events:i,next:r}=await s(r))for(let a of i){if(a.seq>t||this.stop.signal.aborted)return;a.seq<=n||(this.cursor=a.seq,this.deliver(a))}}async stream(){
let t={after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:n,event:i}of this.api.eventStream(t,this.stop.signal)){if(this.stop.signal.aborted)
return;s||(s=!0,this.backoff.connected(),this.syncAfter(Vt),this.emit("connected",void 0)),this.cursor=n,i&&(this.town.apply(i),this.deliver(i))}}syncAfter(t){this.
timer=setTimeout(()=>{this.syncAfter(t),this.sync().catch(()=>{})},t)}deliver(t){this.stop.signal.aborted||(this.emit("event",t),this.relay(t))}};var se=class{constructor(e){this.world=e;for(let t of e.maps)for(let{id:s,x:n,y:i}of t.nodes)this.nodes.set(s,{mapId:t.id,x:n,y:i});this.places=new Map(e.locations.
map(t=>[t.id,t]))}world;nodes=new Map;places;mapName(e){return this.world.maps.find(t=>t.id===e)?.name||e}placeName(e){return this.places.get(e)?.name??e}spots(e){
return e.nodes.flatMap(t=>{let s=this.nodes.get(t);return s?[[s.x,s.y]]:[]})}doing({activeAction:e,mapId:t}){if(e.kind==="transition")return`Going through to ${this.
mapName(e.to.mapId)}`;let s=e.errandId?" (an errand)":"";if(e.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(t)}`;let n=this.places.get(e.locationId??"")?.
name??this.mapName(t);return`${e.title||"Standing"}${s} \xB7 ${n}`}},qe=["work","eat","social","leisure","rest","sleep","talk","walk"];function C({activeAction:o}){
return o.kind==="perform"&&qe.includes(o.activityKind)?o.activityKind:"walk"}function O(o){return/[\p{L}\p{N}]/u.exec(o)?.[0].toUpperCase()??"\u2022"}var Gt=new Intl.DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"short",timeZone:"UTC"});function pe(o){return Gt.format(Date.parse(o))}function le(o,e){
let{date:t,time:s}=e.calendar(o);return t===e.calendar().date?s:`${pe(t)} ${s}`}function G({start:o,end:e}){return`${pe(o.slice(0,10))} ${o.slice(11,16)}\u2013${e.
slice(11,16)}`}function p(o){let e=document.getElementById(o);if(!e)throw new Error(`the page has no #${o}`);return e}function d(o,e={},...t){let s=document.createElement(o);for(let[
n,i]of Object.entries(e))s.setAttribute(n,i);return b(s,...t),s}function b(o,...e){o?.replaceChildren(...e.filter(t=>!!t))}function B(o,e){e.map(t=>t.textContent).
join("")!==o.textContent&&b(o,...e)}function S(o,...e){let t=d("button",{type:"button"},...e);return t.addEventListener("click",o),t}function m(o,e){o&&o.textContent!==
e&&(o.textContent=e)}function F(o,e){o.setAttribute("aria-pressed",String(e))}function _(o,e,t){let s=d("span",{"data-kind":o,title:t});return s.style.width=`${e*
100}%`,s}function de(o,e){let t=s=>{for(let n of o)p(n).hidden=n!==s,F(p(`show-${n}`),n===s);e?.(s)};for(let s of o)p(`show-${s}`).addEventListener("click",()=>t(
s));return t}var k=class{constructor(e){this.parent=e}parent;children=new Map;show(e,t,s,n){let i=new Set(e.map(t));for(let[r,a]of this.children)!i.has(r)&&this.
children.delete(r)&&a.remove();e.forEach((r,a)=>{let c=this.children.get(t(r))??s(r);this.children.set(t(r),c);let l=this.parent.children[a]??null;l!==c&&this.parent.
insertBefore(c,l),n(c,r)})}};var zt=5;function ct({season:o,events:e},t){let s=o?`Day ${o.day} of ${o.days} of ${o.name}`:"";m(p("season"),s),m(p("calendar-season"),s);let n=e.slice(0,zt).map(
i=>d("li",{},i.text,d("small",{},`${G(i)} \xB7 ${t.place(i.locationId)}`)));B(p("events"),n)}var z=class{constructor(e,t){this.ask=e;this.take=t}ask;take;dueAt=0;asks=0;async poll(){performance.now()>=this.dueAt&&await this.load()}async load(){let e=++this.
asks,t=0;this.dueAt=1/0;try{let s=await this.ask();e===this.asks&&(t=this.take(s))}finally{e===this.asks&&(this.dueAt=performance.now()+Math.min(6e4,t*3))}}};var P="console-visitor",Xt=1100,Ut=4,Jt=5e3,pt=o=>new Promise(e=>setTimeout(()=>e(void 0),o)),he=class{constructor(e,t,s,n){this.api=e;this.town=t;this.map=s;this.
reach=n;this.name.value=sessionStorage.getItem("name")??this.name.value,this.name.addEventListener("input",()=>sessionStorage.setItem("name",this.name.value)),this.
privacy.checked=(sessionStorage.getItem("private")??localStorage.getItem("private"))==="true",sessionStorage.setItem("private",String(this.privacy.checked)),this.
privacy.addEventListener("change",()=>{for(let i of[sessionStorage,localStorage])i.setItem("private",String(this.privacy.checked))}),addEventListener("pagehide",
()=>this.map.visitor&&void e.leave(P))}api;town;map;reach;name=p("visitor-name");privacy=p("private");turn=Promise.resolve();purseAsks=0;get isPrivate(){return this.
privacy.checked}approach(e,t){let[s,n]=[this.name.value.trim()||void 0,this.isPrivate||void 0];return this.inTurn(async()=>{let[i,r]=[this.town.npc(e),this.town.
pose(e)];if(!i||!r)throw new g("not_found","they are away from town");return this.map.visitor={mapId:i.mapId,x:r.x-Math.min(40,this.reach()/2),y:r.y},t({userId:P,
presence:{...this.map.visitor,name:s},private:n})})}leave(){let e=async()=>{this.map.visitor&&(this.map.visitor=void 0,await this.api.leave(P))};this.inTurn(e).
catch(()=>{})}inTurn(e){let t=this.turn.then(async()=>{for(let s=1;;s++){let n=e(),i=n.then(()=>{},c=>g.from(c)),{code:r,retryAfterMs:a=1/0}=await Promise.race(
[i,pt(Xt)])??{};if(r!=="throttled"||a>Jt||s===Ut)return{reply:n};await pt(a)}});return this.turn=t,t.then(({reply:s})=>s)}async refreshPurse(){this.purseAsks>0&&
await this.showPurse()}async showPurse(){let e=++this.purseAsks,t=await this.api.account(P).catch(()=>{});if(e!==this.purseAsks)return;let s=Object.entries(t?.goods??
{}).flatMap(([n,i])=>i>0?`${i} \xD7 ${n}`:[]);m(p("purse"),t?[`You have ${t.credits} credits`,...s].join(" \xB7 "):"")}};function Ve(o){return o===P?"The visitor":o}function D({text:o,about:e}){return o.split("{player}").join(e===null?"Someone":Ve(e))}var me=class{constructor(e){this.
api=e;this.list=new z(()=>e.happenings(),({happenings:t})=>(this.all=t.reverse()).length)}api;all=[];list;calendar;async loadCalendar(){return this.calendar=await this.
api.calendar()}find(e){return this.all.find(t=>t.happeningId===e)}gathering(e){let t=this.find(e);return t?.invites?{text:D(t),locationId:t.invites.locationId}:
this.calendar?.events.find(s=>s.id===e)}};function q(o){let[e,t]=o[0]??[0,0],s={left:e,top:t,right:e,bottom:t};for(let[n,i]of o)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
i),s.bottom=Math.max(s.bottom,i);return s}var K=class{taken=[];reserve(e,t,s,n){this.taken.push({left:e-s/2,right:e+s/2,top:t,bottom:t+n})}take(e,t,s,n){let i=this.
taken.every(r=>r.right<=e-s/2||r.left>=e+s/2||r.bottom<=t||r.top>=t+n);return i&&this.reserve(e,t,s,n),i}},Yt=4,Qt=1.3,lt=36,Zt=5,ue=class{constructor(e,t){this.
element=e;this.on=t;new ResizeObserver(()=>{[this.width,this.height]=[e.clientWidth,e.clientHeight],this.fitted&&this.fit(),this.version++}).observe(e),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=q([]);fittedScale=1;fitted=!0;toScreen(e,t){return[(e-this.x)*this.scale+this.width/
2,(t-this.y)*this.scale+this.height/2]}toMap([e,t]){return[(e-this.width/2)/this.scale+this.x,(t-this.height/2)/this.scale+this.y]}shows([e,t],s){return e>-s&&t>
-s&&e<this.width+s&&t<this.height+s}fit(){let{left:e,top:t,right:s,bottom:n}=this.bounds,i=Math.min(60,this.width/20,this.height/12),r=(this.width-1.5*i)/(s-e+1),
a=(this.height-lt-2*i)/(n-t+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,a,Qt)),this.lookAt((e+s)/2,(t+n)/2-lt/2/this.scale),this.fitted=!0}lookAt(e,t,s=0){
[this.x,this.y]=[e,t],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(e,t=this.width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(
Yt,Math.max(this.fittedScale/2,n*e));let i=1/n-1/this.scale;this.lookAt(this.x+(t-this.width/2)*i,this.y+(s-this.height/2)*i)}pan(e,t){this.lookAt(this.x-e/this.
scale,this.y-t/this.scale),this.on.pan()}within(e){let{left:t,top:s}=this.element.getBoundingClientRect();return[e.clientX-t,e.clientY-s]}listenToPointers(){let e=new Map,
t=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),t=e.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener(
"pointermove",n=>{let[i,r]=[e.get(n.pointerId),this.within(n)],a=(l,h)=>Math.hypot(l[0]-h[0],l[1]-h[1]);if(!i||!(t||=a(i,r)>Zt))return;let c=[...e].find(([l])=>l!==
n.pointerId)?.[1];c?this.zoom(a(r,c)/(a(i,c)||1),...c):this.pan(r[0]-i[0],r[1]-i[1]),e.set(n.pointerId,r)}),this.element.addEventListener("pointerup",n=>{e.delete(
n.pointerId)&&!t&&this.on.tap(...this.within(n))}),this.element.addEventListener("pointercancel",n=>e.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(
Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let e={ArrowLeft:()=>this.
pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(
.7142857142857143),0:()=>this.fit(),Enter:()=>this.on.enter()};this.element.addEventListener("keydown",t=>{let s=e[t.key];!s||t.ctrlKey||t.metaKey||t.altKey||(t.
preventDefault(),s())})}};var X="Inter, system-ui, sans-serif";function Ge(){let o=getComputedStyle(document.documentElement),e=new Map;return t=>(e.has(t)||e.set(t,o.getPropertyValue(`-\
-${t}`)),e.get(t)??"")}function U(o,e){let t=o.getContext("2d");if(!t)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(e.width*devicePixelRatio),
Math.round(e.height*devicePixelRatio)];return(o.width!==s||o.height!==n)&&Object.assign(o,{width:s,height:n}),t.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),t.clearRect(0,0,e.width,e.height),Object.assign(t,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function L(o,e=new Path2D){return o.
forEach(([t,s],n)=>n===0?e.moveTo(t,s):e.lineTo(t,s)),e}function x([o,e],t,s=new Path2D){return s.moveTo(o+t,e),s.arc(o,e,t,0,2*Math.PI),s}function E(o,e,t,s){Object.
assign(o,{strokeStyle:t,lineWidth:s}).stroke(e)}function T(o,e,t){Object.assign(o,{fillStyle:t}).fill(e)}var ze=9,dt=22,ht=.14;function J([o,e],[t,s],n,i=0){let r=Math.atan2(s-e,t-o)+i;return[o+n*Math.cos(r),e+n*Math.sin(r)]}function mt(o,e,{gap:t,hasNames:s},n){let[
i,r]=e.ends,a=Math.hypot(r[0]-i[0],r[1]-i[1]);if(a<2*t+ze/2)return;let c=[(i[0]+r[0])/2,(i[1]+r[1])/2],l=J(c,r,ht*a,-Math.PI/2),h=s&&e.door!=="to"&&l[1]-r[1]>a/
4&&a>4*dt,u=J(r,l,h?t+dt:t),y=L([J(i,l,t)]);y.quadraticCurveTo(...l,...J(u,l,ze/2));let v=[.45,-.45].map(A=>J(u,l,ze+e.width,A));if(o.setLineDash(e.door?[3,6]:[]),
E(o,y,n(e.colour),e.width),o.setLineDash([]),T(o,L([u,...v]),n(e.colour)),!e.label||e.door)return;let I=J(c,l,ht*a/2);Object.assign(o,{font:`600 11px ${X}`,strokeStyle:n(
"paper"),lineWidth:5}),o.strokeText(e.label,...I),o.fillText(e.label,...I)}function ut(o,{x:e,y:t,radius:s},n,i){let r=n.toScreen(e,t),a=x(r,s*n.scale);o.globalAlpha=
.12,T(o,a,i),o.globalAlpha=1,E(o,a,i,1.5),T(o,x(r,4),i)}var es=150,ts=6,ss=8,fe=class{canvas=p("figures");captions=new k(p("tags"));sizes=new WeakMap;draw(e,{visitor:t,reach:s,arrows:n},i,r){let a=U(this.canvas,i),c=e.
length>es,l=c?3.5:Math.min(15,Math.max(5.5,17*i.scale)),h=e.filter(w=>w.chosen),u=e.filter(w=>!w.chosen);s&&ut(a,s,i,r("told"));for(let w of n)mt(a,w,{gap:l+3,hasNames:!c},
r);for(let{npc:w,at:R}of h){let V=w.activeAction.kind==="walk"?w.activeAction.path:[];a.setLineDash([.1,7]),E(a,L(V.map(Fe=>i.toScreen(...Fe))),r("accent"),3),a.
setLineDash([]),E(a,x(R,l+4.5),r("ink"),1.5)}if(t){let w=x(i.toScreen(t.x,t.y),l*.6);T(a,w,r("paper")),E(a,w,r("accent"),3)}a.font=`600 ${Math.round(l*1.05)}px ${X}`;
for(let{npc:w,pose:R,at:V,colour:Fe}of[...u,...h])a.globalAlpha=w.activeAction.kind==="transition"?1-R.progress*.8:1,c||T(a,x(V,l+1.75),r("paper")),T(a,x(V,l),r(
Fe)),a.fillStyle=r("paper"),l>=7&&a.fillText(O(w.name),V[0],V[1]+.5);a.globalAlpha=1;let y=[...h,...u].filter(w=>w.says).slice(0,ss),v=c||l<6&&e.length>ts?h:[...h,
...u],I=new K;if(!c)for(let{at:w}of e)I.reserve(w[0],w[1]-l,2*l,2*l);let A=new K;this.captions.show([...v.map(w=>({figure:w,kind:"tag",text:w.npc.name})),...y.map(
w=>({figure:w,kind:"bubble",text:w.says??""}))],({figure:w,kind:R})=>`${R} ${w.npc.npcId}`,({figure:w,kind:R})=>d("div",{class:R,"data-npc":w.npc.npcId}),(w,R)=>this.
place(w,R,l,i,R.kind==="tag"?I:A))}place(e,{figure:t,kind:s,text:n},i,r,a){let{width:c,height:l}=this.measure(e,n),[h,u]=t.at,y;if(s==="bubble")h=Math.min(r.width-
c/2-4,Math.max(c/2+4,h)),u=Math.max(l+4,u-i-11),e.style.setProperty("--tail",`${t.at[0]-h}px`),y=a.take(h,u-l,c,l);else{e.classList.toggle("chosen",t.chosen);let v=i+
(t.chosen?8:4),A=[[h,u+v],[h+v+c/2,u-l/2],[h-v-c/2,u-l/2]].find(([w,R])=>a.take(w,R,c+2,l));[h,u]=A??[h,u+v],!A&&t.chosen&&a.reserve(h,u,c,l),y=A!==void 0||t.chosen}
e.style.visibility=y?"":"hidden",e.style.transform=`translate(${Math.round(h)}px, ${Math.round(u)}px)`}measure(e,t){let s=this.sizes.get(e);return s?.text!==t&&
(m(e,t),s={text:t,width:e.offsetWidth,height:e.offsetHeight},this.sizes.set(e,s)),s}};var Y=20,ns=.4,ft=18,is=1e3,rs=40,os=120,ge=class{constructor(e,t,s,n){this.canvas=e;this.map=s;this.colour=n;let i=s.obstacles.map(r=>r.polygon);this.points=[...s.
nodes.map(({x:r,y:a})=>[r,a]),...i.flat()],this.blocks=i.map(r=>L([...r,...r.slice(0,1)])),this.traceLanes(t),this.findDoors(t),this.tracePlaces(t)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(e,t){let{x:s,y:n,scale:i,version:r}=e;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:t});let a=`${e.
width} ${e.height}`;if(this.isMesh&&this.drawn?.size===a&&t-this.moved.at<os){let l=i/this.drawn.scale,[h,u]=e.toScreen(this.drawn.x,this.drawn.y),[y,v]=[h-l*e.
width/2,u-l*e.height/2];this.canvas.style.transform=`translate(${y}px, ${v}px) scale(${l})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:i,version:r,
size:a};let c=U(this.canvas,e);this.drawShapes(c,e),this.drawLabels(c,e)}get isMesh(){return this.map.edges.length>=is}traceLanes({world:e,nodes:t}){let s=new Set(
e.locations.flatMap(i=>i.nodes)),n=new Map;for(let i of this.map.edges.flat())n.set(i,(n.get(i)??0)+1);for(let i of this.map.edges){let r=this.isMesh||i.some(c=>s.
has(c)&&n.get(c)===1),a=i.flatMap(c=>t.get(c)??[]).map(({x:c,y:l})=>[c,l]);L(a,r?this.footpaths:this.lanes)}}findDoors(e){for(let{from:t,to:s}of e.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,i]=[e.nodes.get(t),e.nodes.get(s)];n?.mapId!==this.map.id||!i||(this.doors.push({at:[n.x,n.y],toMapId:i.mapId}),this.
labels.push({text:e.mapName(i.mapId),box:q([[n.x,n.y]]),kind:"door"}))}}tracePlaces(e){for(let t of e.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=e.
spots(t),n=q(s),[i,r]=[n.right-n.left+2*Y,n.bottom-n.top+2*Y];this.places.roundRect(n.left-Y,n.top-Y,i,r,Y/2);for(let a of s)x(a,5,this.spots);this.labels.push(
{text:t.name,box:n,kind:t.tags.includes("private")?"private":"public"})}this.labels.sort((t,s)=>+(t.kind==="private")-+(s.kind==="private"))}drawShapes(e,t){let s=1/
t.scale;e.save(),e.translate(...t.toScreen(0,0)),e.scale(t.scale,t.scale),e.globalAlpha=.22,T(e,this.places,this.colour("place")),e.globalAlpha=1;for(let n of this.
blocks)E(e,n,this.colour("block-edge"),2*s);for(let n of this.blocks)T(e,n,this.colour("block"));E(e,this.lanes,this.colour("lane-edge"),ft+2*s),E(e,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),E(e,this.lanes,this.colour("lane"),ft),T(e,this.spots,this.colour("lane")),e.restore();
for(let n of this.doors){let[i,r]=t.toScreen(...n.at),a=L([[i+5,r+6],[i-5,r+6]]);a.arc(i,r-2,5,Math.PI,0),a.closePath(),E(e,a,this.colour("paper"),4),T(e,a,this.
colour("accent"))}}drawLabels(e,t){let s=new K;e.lineWidth=3;let n=t.scale<ns;for(let{text:i,box:r,kind:a}of this.labels){let[c,l]=t.toScreen((r.left+r.right)/2,
r.top);if(!t.shows([c,l],100)||n&&a==="private")continue;let h=/\p{Script=Han}/u.test(i)?"":"italic";e.font=a==="door"?`600 11px ${X}`:`${h} ${n?12:14}px ${this.
colour("serif")}`;let{width:u}=e.measureText(i),y=9+(a==="door"?8:Math.max(7,Y*t.scale)),I=[0,6,12,18,24,30,36].map(A=>l-y-A).find(A=>this.isClear(e,t,c,A,u))??
l-y;s.take(c,I-10,u+12,20)&&(e.fillStyle=this.colour(a==="door"?"accent":"place-ink"),e.strokeStyle=this.colour(this.isBlocked(e,t,c,I)?"block":"ground"),e.strokeText(
i,c,I),e.fillText(i,c,I))}}isClear(e,t,s,n,i){let r=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(c=>this.isBlocked(e,t,s+c*i,n+a)));return new Set(r).size===1}isBlocked(e,t,s,n){
if(this.blocks.length>rs)return!1;let[i,r]=t.toScreen(0,0),a=devicePixelRatio/t.scale;return this.blocks.some(c=>e.isPointInPath(c,(s-i)*a,(n-r)*a))}};var Xe=.5;function as({x:o,y:e,z:t,axes:s,size:n},i){let r=s.map(([l,h,u],y)=>{let v=(n[y]??0)*i/2;return[l*v,(h-u*Xe)*v]}),a=l=>r.reduce(([h,u],[y,v],I)=>{let A=l[I]??
0;return[h+A*y,u+A*v]},[o,e-t*Xe]),c=[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]];return[0,1,2].flatMap(l=>[-1,1].map(h=>c.map(u=>a([...u.slice(0,l),h,...u.slice(l)]))))}
function gt(o,e,t,s){let n=U(o,t);if(!e)return;let i=1/t.scale;n.save(),n.translate(...t.toScreen(0,0)),n.scale(t.scale,t.scale),n.setLineDash([3*i,4*i]);for(let{
x:r,y:a,radius:c,open:l,staffed:h}of Object.values(e.markets))E(n,x([r,a],c),s(l&&h?"eat":"soft"),1.2*i);n.setLineDash([]);for(let{x:r,y:a,radius:c}of e.props)T(
n,x([r,a],Math.max(c,3*i)),s("rest"));for(let{x:r,y:a,radius:c}of e.damage){let l=Math.max(c,3*i),h=l/2;T(n,x([r,a],l+i),s("ground"));let u=L([[r-h,a-h],[r+h,a+
h]],L([[r-h,a+h],[r+h,a-h]]));E(n,x([r,a],l,u),s("alarm"),1.5*i)}for(let r of e.debris){let a=as(r,r.scale).map(c=>L(c));for(let c of a)E(n,c,s("place-ink"),1.5*
i);for(let c of a)T(n,c,s("place"))}for(let{x:r,y:a,z:c,radius:l}of e.balls)T(n,x([r,a],l),s("lane-edge")),T(n,x([r,a-c*Xe],l),s("eat"));n.restore()}function yt(o){return Math.min(9e3,3e3+50*o.length)}var ye=class{lines=new Map;say(e,t){let s=performance.now();this.lines.set(e,[{text:t,from:s,until:s+yt(t)}])}converse({
npcIds:e,lines:t}){let s=performance.now();for(let n of e)this.lines.set(n,[]);t.forEach(({npcId:n,text:i,delayMs:r},a)=>{let c=s+(t[a+1]?.delayMs??r+yt(i));this.
lines.get(n)?.push({text:i,from:s+r,until:c})})}clear(){this.lines.clear()}current(){let e=performance.now(),t=new Map;for(let[s,n]of this.lines){let i=n.find(({
until:a})=>a>e);if(i||this.lines.delete(s),!i||i.from>e)continue;let r=[...i.text];t.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return t}};var cs=20,wt=.4,we=class{constructor(e,t,s){this.atlas=e;this.town=t;this.on=s;let n=p("map");this.camera=new ue(n,{tap:(a,c)=>this.tap([a,c]),enter:()=>s.point(
this.centre),pan:()=>this.following=!1}),n.addEventListener("pointermove",a=>{n.classList.toggle("over-person",!!Ue(this.figures,this.camera.within(a)))}),p("zo\
om-in").addEventListener("click",()=>this.camera.zoom(1.5)),p("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),p("zoom-fit").addEventListener("\
click",()=>this.camera.fit()),this.showLegend(),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=Ge(),this.setAtlas(this.atlas)}),
new ResizeObserver(()=>this.revealSwitch()).observe(p("maps"));let i=[...e.world.maps].sort((a,c)=>t.npcs(c.id).length-t.npcs(a.id).length)[0];this.show(i?.id);
let r=a=>{requestAnimationFrame(r),this.draw(a)};requestAnimationFrame(r)}atlas;town;on;speech=new ye;visitor;reach;camera;layer=new fe;switches=new k(p("maps"));colour=Ge();ground;figures=[];chosenId;following=!1;lastDrawn="";overlay;scene;sceneDrawn=-1;get mapId(){
return this.ground?.map.id}get centre(){return{mapId:this.mapId??"",x:this.camera.x,y:this.camera.y}}showScene(e){this.scene=e,this.sceneDrawn=-1}setAtlas(e){this.
atlas=e,this.show(this.ground?.map.id)}choose(e){this.chosenId=e,this.following=!0;let[t,s]=[this.town.npc(e??""),this.town.pose(e??"")];!t||!s||(t.mapId!==this.
ground?.map.id&&this.show(t.mapId),this.camera.scale<wt&&this.camera.lookAt(s.x,s.y,1.5*wt))}showPlace(e){this.visit(e.mapId);let{left:t,top:s,right:n,bottom:i}=q(
this.atlas.spots(e));this.camera.lookAt((t+n)/2,(s+i)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,e=>`${e.id} ${e.name}`,e=>S(()=>this.visit(
e.id),this.atlas.mapName(e.id),d("span",{title:"People here"})),(e,t)=>{F(e,t.id===this.ground?.map.id),m(e.lastElementChild,String(this.town.npcs(t.id).length))})}visit(e){
this.following=!1,this.show(e)}show(e){let{maps:t}=this.atlas.world,s=t.find(({id:r})=>r===e)??t[0];if(!s)return;let n=s.id!==this.ground?.map.id;this.ground=new ge(
p("ground"),this.atlas,s,this.colour);let i=this.town.npcs(s.id).flatMap(r=>this.town.pose(r.npcId)??[]);this.camera.bounds=q([...this.ground.points,...i.map(({
x:r,y:a})=>[r,a])]),n&&this.camera.fit(),this.lastDrawn="",this.sceneDrawn=-1,this.refreshSwitches(),this.revealSwitch()}revealSwitch(){let e=p("maps"),t=e.querySelector(
"[aria-pressed=true]");if(!t)return;let s=e.clientWidth-t.offsetWidth,n=t.offsetLeft-e.scrollLeft;(n<0||n>s)&&(e.scrollLeft=t.offsetLeft-s/2)}tap(e){let t=Ue(this.
figures,e);if(t&&!this.reach)return this.on.npc(t.npc.npcId);let s=(this.ground?.doors??[]).map(a=>({...a,at:this.camera.toScreen(...a.at)})),n=Ue(s,e);if(n&&!this.
reach)return this.visit(n.toMapId);let[i,r]=this.camera.toMap(e);this.on.point({...this.centre,x:i,y:r})}showLegend(){let e=this.overlay?.legend??qe.map(t=>[t,t]);
b(p("legend"),...e.map(([t,s])=>d("li",{"data-kind":t},s)))}takeOverlay(){let e=this.on.overlay();e!==this.overlay&&(this.overlay=e,this.lastDrawn="",this.showLegend())}placeArrow(e,t){
let[s,n]=[e.from,e.to].map(i=>{let r=this.town.npc(i)?.mapId,a=r===t.map.id?this.town.pose(i):void 0,c=a?[a.x,a.y]:t.doors.find(l=>l.toMapId===r)?.at;return c&&
{at:this.camera.toScreen(...c),isHere:!!a}});return!s||!n||!(s.isHere||n.isHere)?[]:[{...e,ends:[s.at,n.at],door:s.isHere?n.isHere?void 0:"to":"from"}]}follow(){
let[e,t]=[this.town.npc(this.chosenId??""),this.town.pose(this.chosenId??"")];!e||!t||(e.mapId!==this.ground?.map.id&&this.show(e.mapId),this.camera.shows(this.
camera.toScreen(t.x,t.y),-24)||this.camera.lookAt(t.x,t.y))}draw(e){this.following&&this.follow();let{camera:t,ground:s,town:n}=this;if(!s||t.width===0)return;s.
update(t,e),this.sceneDrawn!==t.version&&gt(p("prop-layer"),this.scene?.mapId===s.map.id?this.scene:void 0,t,this.colour),this.sceneDrawn=t.version,this.takeOverlay();
let[i,r]=[n.clock.now(),this.speech.current()];this.figures=n.npcs(s.map.id).flatMap(u=>{let y=n.pose(u.npcId,i),v=y&&t.toScreen(y.x,y.y);if(!v||!t.shows(v,10))
return[];let I=this.overlay?.colourOf?.(u.npcId)??C(u);return[{npc:u,pose:y,at:v,colour:I,chosen:u.npcId===this.chosenId,says:r.get(u.npcId)}]});let a=this.overlay?.
arrows(this.figures.map(({npc:u})=>u.npcId))??[],c={visitor:this.visitor?.mapId===s.map.id?this.visitor:void 0,reach:this.reach?.mapId===s.map.id?this.reach:void 0,
arrows:a.flatMap(u=>this.placeArrow(u,s))},l=this.figures.map(({npc:u,pose:y})=>u.version+(u.activeAction.kind==="perform"?"":`:${y.progress}`)),h=JSON.stringify(
[t.version,this.chosenId,c,[...r],l]);h!==this.lastDrawn&&(this.lastDrawn=h,this.layer.draw(this.figures,c,t,this.colour))}};function Ue(o,[e,t]){let s=({at:n})=>Math.
hypot(n[0]-e,n[1]-t);return o.filter(n=>s(n)<cs).sort((n,i)=>s(n)-s(i))[0]}var Z={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisure"}},
N={left:40,right:14,top:26,bottom:26},vt=40,ps=.38,ls=30;function Q(o,e,t=""){let s=document.createElementNS("http://www.w3.org/2000/svg",o);for(let[n,i]of Object.
entries(e))s.setAttribute(n,String(i));return s.textContent=t,s}function Ye(o){return`${Math.floor(o/60)}:${String(Math.floor(o%60)).padStart(2,"0")}`}function bt(o,e){
let t=Math.max(...e);return e.find(s=>s>=o)??Math.ceil(o/t)*t}var Je=class{constructor(e,{width:t,height:s}){this.samples=e;this.start=e[0]?.time??0,this.span=Math.
max((e.at(-1)?.time??0)-this.start,ls),this.right=Math.max(t-N.right,N.left+1);let n=Math.max(s-N.top-N.bottom-vt,0),i=Math.max(1,...e.map(({target:r,enemies:a})=>Math.
max(r,a)));this.stress={top:N.top,height:n*ps,most:1},this.heads={top:N.top+this.stress.height+vt,height:n-this.stress.height,most:4*bt(i*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(e){return N.left+(e-this.start)/this.span*(this.right-N.left)}frame({
top:e,height:t,most:s},n){let i=this.samples.filter(({phase:c},l)=>c!==this.samples[l-1]?.phase),r=i.map(({time:c,phase:l},h)=>{let u=(i[h+1]??this.samples.at(-1))?.
time??c,[y,v]=[this.x(c),this.x(u)-this.x(c)];return Q("rect",{x:y,y:e,width:v,height:t,"data-kind":Z[l].colour,"data-phase":l})}),a=(t<100?[0,.5,1]:[0,.25,.5,.75,
1]).flatMap(c=>{let l=e+t*(1-c);return[Q("line",{x1:N.left,x2:this.right,y1:l,y2:l}),Q("text",{x:N.left-7,y:l+4,"text-anchor":"end"},String(s*c))]});return[...r,
...a,Q("text",{x:N.left,y:e-9,class:"title"},n)]}times(){let e=bt(this.span*70/(this.right-N.left),[5,10,15,30,60]),t=this.heads.top+this.heads.height+18,s=[];for(let n=Math.
ceil(this.start/e)*e;n<=this.start+this.span;n+=e)s.push(Q("text",{x:this.x(n),y:t,"text-anchor":"middle"},Ye(n)));return s}line({top:e,height:t,most:s},n){let i=this.
samples.map(r=>[this.x(r.time),e+t*(1-r[n]/s)].map(a=>a.toFixed(1)).join());return Q("polyline",{points:i.join(" "),"data-series":n})}};function Qe(o,e){b(o,...new Je(
e,o.getBoundingClientRect()).shapes())}var ds=1e3,kt=1e3;function hs({phase:o,time:e,playerCount:t}){return`${Z[o].label} \xB7 ${Ye(e)} \xB7 ${t} ${t===1?"player":"players"}`}var ve=class{constructor(e){
this.api=e;let t=Object.values(Z).map(({label:s,colour:n})=>d("li",{"data-kind":n},s));p("plot-keys").prepend(...t),new ResizeObserver(()=>Qe(p("plot"),this.samples)).
observe(p("match")),setInterval(()=>document.hidden||void this.poll(),ds)}api;rows=new k(p("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
p("matches").hidden)return;this.asking=!0;let e=this.chosen;try{let{directors:t,next:s}=await this.api.directors({limit:kt}),n=t.find(({id:r})=>r===e)??t[0];this.
samples=n?(await this.api.directorHistory(n.id)).samples:[],this.showList(t,n),this.showMatch(n);let i=s===null?"":`Only the first ${kt} are listed.`;m(p("match\
-note"),n?i:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===e&&(this.chosen=n?.id)}catch(t){if(!(t instanceof g))throw t}finally{
this.asking=!1}}showList(e,t){let s=n=>{this.chosen=n,this.poll()};this.rows.show(e,({id:n})=>n,({id:n})=>S(()=>s(n),d("strong",{},n),d("small")),(n,i)=>{n.dataset.
kind=Z[i.phase].colour,F(n,i===t),m(n.lastElementChild,hs(i))})}showMatch(e){if(p("match").hidden=!e,!e)return;let t=(s,n)=>d("li",{},d("b",{},String(n)),s);m(p(
"match-name"),e.id),b(p("match-figures"),t("Phase",Z[e.phase].label),t("Stress",e.stress.toFixed(2)),t("Target",e.target),t("Living",e.enemies)),Qe(p("plot"),this.
samples)}};var ms={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",moderated:"moderation flagged it, or could not judge it",act_refused:"the model twice chose an act that could not be done",cancelled:"\
the call was cancelled"};function ne(o){return ms[o]??`the service gave the reason "${o}"`}var us={not_heard:"has not heard of it",heard_late:"heard too late",not_invited:"\
is not invited",dislikes_host:"dislikes the host",unwilling:"does not care to go",away:"is away from town",cannot_reach:"cannot get there",closed:"the place is \
closed",fixed:"has a fixed duty",working:"has to work",asleep:"is asleep then",other_gathering:"is at another gathering",errand:"is on an errand"};function be(o){
return o===null?"Attends":`Absent: ${us[o]}`}function ke({source:o,fromNpcId:e},t){return o==="saw"?"Saw it":`Told by ${e===null?"someone":t.npc(e)}`}function St(o){
return o.reused?["A reused plan","The model wrote it for an earlier day. The token budget allows no new one yet."]:o.planSource==="model"?["Planned by the model",
"Talk and notices can still change what is to come."]:o.planSource==="program"?["Run by a program","Its script decides what happens next."]:["The usual routine",
`This day comes from the world file${o.fallbackReason?`, because ${ne(o.fallbackReason)}`:""}.`]}var fs=50,Pt=100,H=o=>o>0?`+${o}`:String(o),Tt=o=>o===0?"neutral":o<0?"dislikes":"likes",Se=class{constructor(e,t){this.names=e;this.onChoose=t}names;onChoose;overlay;rows=new k(
p("ties"));show(e,t){let n=[...t].sort((r,a)=>Math.abs(a.liking)-Math.abs(r.liking)).slice(0,fs).sort((r,a)=>a.liking-r.liking),i=n.map(({npcId:r,liking:a})=>{let c=1+
2.5*Math.abs(a)/Pt;return{from:e,to:r,colour:Tt(a),width:c,label:H(a)}});this.overlay={legend:["likes","neutral","dislikes"].map(r=>[r,r]),arrows:()=>i},this.rows.
show(n,r=>r.npcId,r=>{let a=[d("span"),d("b"),d("small"),d("div",{class:"bar","aria-hidden":"true"})];return d("li",{},S(()=>this.onChoose(r.npcId),...a))},(r,{
npcId:a,kind:c,liking:l,meetings:h})=>{let u=`${h} ${h===1?"meeting":"meetings"}`;m(r.querySelector("span"),this.names.npc(a)),m(r.querySelector("b"),H(l)),m(r.
querySelector("small"),c?`${c} \xB7 ${u}`:u),b(r.querySelector(".bar"),_(Tt(l),Math.abs(l)/Pt,""))})}};function xt({name:o,locationId:e="",...t},s){return o==="follow"?"Follows you":o==="stop"?"Stops going with you":o==="lead"?`Leads you to ${s.place(e)}`:o==="me\
et"?`Promises to meet you at ${s.place(e)}`:[`Does ${o}`,...Object.entries(t).map(([n,i])=>`${n}: ${i}`)].join(" \xB7 ")}var Pe=class{constructor(e,t,s,n,i){this.
api=e;this.names=t;this.clock=s;this.happenings=n;this.on=i;this.ties=new Se(t,r=>i.npc(r))}api;names;clock;happenings;on;element=p("mind");body=p("mind-body");knows=new k(
p("knows"));ties;npcId;get overlay(){return this.element.hidden||this.body.hidden?void 0:this.ties.overlay}open(e){this.npcId=e,this.body.hidden=!0,m(p("mind-pr\
oblem"),""),this.load()}async load(){let{npcId:e}=this;if(!(e===void 0||this.element.hidden))try{let t=this.api.lastPrompt(e).catch(()=>{}),[s,n]=await Promise.
all([this.api.mind(e,P),t,this.happenings.list.poll()]);if(e!==this.npcId)return;this.ties.show(e,s.relations),this.showKnows(s),this.showEngagements(s),m(p("mi\
nd-liking"),`Liking for you: ${H(s.liking??0)}`),m(p("prompt"),n?.messages.map(({role:i,text:r})=>`${i}: ${r}`).join(`

`)??""),p("mind-prompt").hidden=!n,m(p("mind-problem"),""),this.body.hidden=!1}catch(t){if(e!==this.npcId||!this.body.hidden)return;m(p("mind-problem"),`Nothing\
 to show: ${g.from(t).message}.`)}}showKnows({knows:e}){this.knows.show([...e].sort((t,s)=>s.at-t.at),({happeningId:t})=>t,({happeningId:t})=>d("li",{},S(()=>this.
on.happening(t),d("span"),d("small"))),(t,s)=>{let n=this.happenings.find(s.happeningId)?.about??null,i=`${ke(s,this.names)} \xB7 ${le(s.at,this.clock)}`;m(t.querySelector(
"span"),D({text:s.text,about:n})),m(t.querySelector("small"),i)})}showEngagements({gatherings:e,promises:t}){let s=e.map(({id:i,reason:r})=>{let a=this.happenings.
gathering(i),c=a?`${this.names.place(a.locationId)} \xB7 `:"";return d("li",{},a?.text??i,d("small",{},c+be(r)))}),n=t.map(({userId:i,locationId:r})=>d("li",{},
`To meet ${i===P?"you":i} at ${this.names.place(r)}`));B(p("gatherings"),s),B(p("promises"),n)}};var gs=100,ys=864e5,M=o=>p(`new-${o}`),Ze=o=>p(`new-${o}`).checked;function et(o,e){o.show(e.slice(0,gs),({id:t})=>t,({id:t})=>d("option",{value:t}),(t,{name:s})=>m(
t,s))}var Te=class{constructor(e,t,s,n,i){this.api=e;this.atlas=t;this.town=s;this.map=n;this.onStarted=i;this.form.addEventListener("input",()=>this.showChoices()),
M("radius").addEventListener("input",()=>n.reach&&this.aim(n.reach)),this.form.addEventListener("submit",r=>{r.preventDefault(),n.reach&&!this.isSending&&this.send(
n.reach)})}api;atlas;town;map;onStarted;form=p("new-happening");places=new k(M("place"));hosts=new k(M("host"));isSending=!1;open(e){let t=new Date(Date.parse(this.
town.clock.calendar().date)+ys).toISOString().slice(0,10);for(let s of[this.places,this.hosts])et(s,[]);this.form.reset(),M("radius").value=String(2*this.atlas().
world.interactRadius),M("start").value=`${t}T17:00`,M("end").value=`${t}T19:00`,m(p("new-problem"),""),this.showChoices(),this.aim(e),M("text").focus()}aim({mapId:e,
x:t,y:s}){let n={mapId:e,x:Math.round(t),y:Math.round(s),radius:Math.max(0,Number(M("radius").value))};this.map.reach=n,et(this.hosts,[{id:"",name:"Nobody"},...this.
inRange(n)]),et(this.places,this.nearestPlaces(n)),this.refresh()}refresh(){let{reach:e}=this.map;if(!e)return;let t=`${this.atlas().mapName(e.mapId)}, at ${e.x}\
, ${e.y}`;m(p("new-where"),`${t} \xB7 ${this.inRange(e).length} awake in range`)}inRange({mapId:e,x:t,y:s,radius:n}){return this.town.npcs(e).flatMap(i=>{let r=C(
i)==="sleep"?void 0:this.town.pose(i.npcId);return r&&Math.hypot(r.x-t,r.y-s)<=n?{id:i.npcId,name:i.name}:[]})}nearestPlaces({mapId:e,x:t,y:s}){let n=this.atlas();
return n.world.locations.map(r=>{let a=r.mapId===e?n.spots(r)[0]:void 0;return{place:r,distance:a?Math.hypot(a[0]-t,a[1]-s):Number.MAX_VALUE}}).sort((r,a)=>r.distance-
a.distance).map(({place:r})=>r)}showChoices(){m(p("new-importance-shown"),M("importance").value),m(p("new-liking-shown"),H(Number(M("liking").value)));for(let e of[
"about","invites"])p(`new-${e}-fields`).disabled=!Ze(e)}async send(e){let t={...e,text:M("text").value,importance:Number(M("importance").value)};if(Ze("about")&&
Object.assign(t,{about:P,liking:Number(M("liking").value)}),Ze("invites")){let[s,n]=[M("start").value,M("end").value];t.invites={locationId:M("place").value,start:s,
end:n,hostId:M("host").value||void 0}}this.isSending=!0,m(p("new-problem"),"");try{this.onStarted((await this.api.startHappening(t)).happeningId)}catch(s){m(p("\
new-problem"),`It was not started: ${g.from(s).message}.`)}finally{this.isSending=!1}}};var tt=100;function ie(o){return o.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var xe=class{constructor(e,t,s){this.atlas=e;this.town=t;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=p(
"search");list=new k(p("results"));order=new Intl.Collator;rows=[];focus(e){let t=this.rows.findIndex(s=>s.key===`npc ${e}`);(p("results").querySelectorAll("but\
ton")[t]??this.search).focus()}refresh(){let e=ie(this.search.value.trim()),t=r=>ie(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(e),s=e?[...this.
npcRows(),...this.placeRows()].filter(t):this.npcRows();this.rows=s.slice(0,tt),this.list.show(this.rows,r=>r.key,ws,vs);let n=s.length>tt?`${s.length-tt} more.\
 Search to find them.`:"",i=e?"Nobody and no place by that name.":"Nobody is in town.";m(p("results-note"),s.length===0?i:n)}npcRows(){return this.town.npcs().sort(
(t,s)=>this.order.compare(t.name,s.name)).map(t=>({key:`npc ${t.npcId}`,name:t.name,aside:t.role,detail:this.atlas().doing(t),kind:C(t),open:()=>this.on.npc(t.npcId)}))}placeRows(){
return this.atlas().world.locations.map(e=>({key:`place ${e.id}`,name:e.name,aside:e.open?.join("\u2013")??"",detail:e.description||this.atlas().mapName(e.mapId),
kind:"place",open:()=>this.on.place(e)}))}};function ws(o){let e=d("div",{},d("p",{},d("strong"),d("small")),d("p",{class:"note"}));return d("li",{},S(o.open,d(
"span",{class:"badge","aria-hidden":"true"}),e))}function vs(o,e){o.querySelector(".badge")?.setAttribute("data-kind",e.kind),m(o.querySelector(".badge"),O(e.name)),
m(o.querySelector("strong"),e.name),m(o.querySelector("small"),e.aside),m(o.querySelector(".note"),e.detail)}var Ee=class{knowers=new Map;get size(){return this.knowers.size}add(e){this.knowers.get(e.npcId)?.at!==e.at&&this.knowers.delete(e.npcId),this.knowers.set(e.npcId,
e)}tree(){let e=[...this.knowers.values()],t=new Set;for(let a=e.length-1;a>=0&&t.size<100;a--){let c=e[a];for(;c&&!t.has(c)&&t.size<100;c=this.knowers.get(c.fromNpcId??
""))t.add(c)}let s=[],n=new Map;for(let a of e.filter(c=>t.has(c)))(n.get(a.fromNpcId??"")??s).push(a),n.set(a.npcId,[]);let i=[],r=(a,c,l=i.length)=>{let h=i.length;
i.push({knower:a,depth:c,rowsToTeller:h-l});for(let u of n.get(a.npcId)??[])r(u,c+1,h)};for(let a of s)r(a,0);return i}overlay(e){return{legend:[["saw","saw it"],
["told","was told"],["neutral","has not heard"]],colourOf:t=>this.knowers.get(t)?.source??"neutral",arrows:t=>{let s=t.flatMap(n=>this.knowers.get(n)??[]).slice(
0,100);return[...new Set([...e.map(n=>n.knower),...s])].flatMap(({npcId:n,fromNpcId:i})=>i===null?[]:{from:i,to:n,colour:"told",width:2})}}}};var Et=7,Me=class{constructor(e,t,s,n,i){this.happeningId=t;this.town=s;this.names=n;this.on=i;for(let a of["text","facts","count","bar","note","problem"])b(p(`\
happening-${a}`));b(p("knowers"));let r=()=>(this.learnedSinceAsked=[],e.happening(t));this.knowers=new z(r,a=>this.take(a))}happeningId;town;names;on;overlay;rows=new k(
p("knowers"));knowers;spread;tree=[];isTreeStale=!1;absences=new Map;learnedSinceAsked=[];isClosed=!1;close(){this.isClosed=!0}async poll(){try{await this.knowers.
poll()}catch(e){if(this.isClosed)return;let{code:t,message:s}=g.from(e);t==="not_found"?this.on.gone():this.spread||m(p("happening-problem"),`Nothing to show: ${s}\
.`)}}takeLearned(e){e.happeningId===this.happeningId&&(this.learnedSinceAsked.push(e),this.spread?.add(e),this.isTreeStale=!0)}refresh(){let{spread:e}=this;if(!e)
return;this.isTreeStale&&(this.overlay=e.overlay(this.tree=e.tree())),this.isTreeStale=!1;let t=Math.max(this.town.npcs().length,e.size,1),[s,n]=[e.size.toLocaleString(
"en"),t.toLocaleString("en")];b(p("happening-count"),d("strong",{},s),` of ${n} ${e.size===1?"knows":"know"}`),b(p("happening-bar"),_("told",e.size/t,""));let i=`\
These ${this.tree.length} are the latest to learn, and those who told them.`;m(p("happening-note"),e.size===0?"Nobody knows of it. Only those who are awake, in \
range and in sight of it see a happening.":e.size>this.tree.length?i:""),this.rows.show(this.tree,({knower:a})=>a.npcId,({knower:a})=>this.makeRow(a.npcId),(a,c)=>this.
updateRow(a,c))}take(e){if(this.isClosed)return 0;this.spread=new Ee;for(let t of[...e.knowers,...this.learnedSinceAsked])this.spread.add(t);return this.isTreeStale=
!0,this.absences=new Map(e.guests.map(({npcId:t,reason:s})=>[t,s])),m(p("happening-text"),D(e)),m(p("happening-facts"),this.factsOf(e).join(" \xB7 ")),this.refresh(),
e.knowers.length}factsOf({importance:e,spreads:t,about:s,liking:n,invites:i,guests:r,knowers:a}){let c=[`Importance ${e}`];if(t||c.push("Never passed on"),s!==null&&
c.push(`${Ve(s)}: liking ${H(n)}`),!i)return c;c.push(`${this.names.place(i.locationId)}, ${G(i)}`),i.hostId!==null&&c.push(`Host: ${this.names.npc(i.hostId)}`);
let l=r.length<a.length?` of the first ${r.length.toLocaleString("en")}`:"";return[...c,`Attending: ${r.filter(h=>h.attends).length}${l}`]}makeRow(e){let s=[d("\
span",{class:"badge","aria-hidden":"true"}),d("strong"),d("time"),d("small")];return d("li",{"data-npc":e},S(()=>this.on.npc(e),...s))}updateRow(e,{knower:t,depth:s,
rowsToTeller:n}){let[i,r]=[this.names.npc(t.npcId),this.town.npc(t.npcId)],a=this.absences.get(t.npcId),c=r?`Now: ${this.names.map(r.mapId)}`:"Away from town",l=`${ke(
t,this.names)} \xB7 ${a===void 0?c:be(a)}`;e.style.setProperty("--depth",String(Math.min(s,Et))),e.style.setProperty("--rows-to-teller",String(n)),e.classList.toggle(
"joined",s>0&&s<=Et),e.title=l,e.querySelector(".badge")?.setAttribute("data-kind",t.source),m(e.querySelector(".badge"),O(i)),m(e.querySelector("strong"),i),m(
e.querySelector("time"),le(t.at,this.town.clock)),m(e.querySelector("small"),l)}};var Ie=20,bs=["news-list","new-happening","happening"],Ae=class{constructor(e,t,s,n,i,r,a){this.api=e;this.town=s;this.names=n;this.map=i;this.happenings=r;this.
onChoose=a;this.form=new Te(e,t,s,i,c=>{this.watch(c),this.reloadList()}),this.search.addEventListener("input",()=>this.showRows()),p("start-happening").addEventListener(
"click",()=>this.takePoint(i.centre));for(let c of["new-cancel","happening-back"])p(c).addEventListener("click",()=>this.backToList());p("happening-delete").addEventListener(
"click",()=>{this.deleteWatched()})}api;town;names;map;happenings;onChoose;search=p("news-search");rows=new k(p("happenings"));form;watched;get overlay(){return this.
watched?.overlay}get isShown(){return!p("news").hidden&&!p("overview").hidden}takePoint(e){if(!this.watched){if(this.map.reach)return this.form.aim(e);this.turnTo(
"new-happening"),this.form.open(e)}}watch(e){this.turnTo("happening");let t=()=>{this.backToList(),m(p("news-problem"),"That happening has been deleted or forgo\
tten.")};this.watched=new Me(this.api,e,this.town,this.names,{npc:this.onChoose,gone:t}),p("happening-back").focus(),this.watched.poll()}focus(e){(p("knowers").
querySelector(`[data-npc="${CSS.escape(e)}"] button`)??p("show-news")).focus()}backToList(){let e=p("news").contains(document.activeElement);this.turnTo("news-l\
ist"),e&&p("start-happening").focus()}closeForm(){this.map.reach&&this.turnTo("news-list")}takeLearned(e){this.watched?.takeLearned(e)}refresh(){this.watched?.refresh(),
this.form.refresh()}async poll(){await this.watched?.poll(),this.isShown&&(await this.happenings.list.poll(),this.showRows())}turnTo(e){this.watched?.close(),this.
watched=this.map.reach=void 0;for(let t of bs)p(t).hidden=t!==e;m(p("news-problem"),"")}async reloadList(){await this.happenings.list.load().catch(()=>{}),this.
showRows()}async deleteWatched(){let{watched:e}=this;if(!(!e||!confirm("Make everyone forget this happening?"))){try{await this.api.forgetHappening(e.happeningId)}catch(t){
return m(p("happening-problem"),`It was not deleted: ${g.from(t).message}.`)}e===this.watched&&this.backToList(),await this.reloadList()}}showRows(){let{all:e}=this.
happenings,t=ie(this.search.value.trim()),s=t?e.filter(r=>ie(D(r)).includes(t)):e;this.search.hidden=e.length<=Ie&&!t,this.rows.show(s.slice(0,Ie),({happeningId:r})=>r,
({happeningId:r})=>d("li",{},S(()=>this.watch(r),d("span"),d("small"))),(r,a)=>{let{importance:c,invites:l}=a,h=l?` \xB7 ${G(l)} \xB7 ${this.names.place(l.locationId)}`:
"";m(r.querySelector("span"),D(a)),m(r.querySelector("small"),`Importance ${c}${h}`)});let n=s.length>Ie?`${s.length-Ie} more. Search to find them.`:"",i=t?"No \
happening has those words.":"There is nothing to gossip about.";m(p("happenings-note"),s.length===0?i:n)}};var Mt=1440;function Le(o){return Number(o.slice(0,2))*60+Number(o.slice(3))}function ks(o,e){let t=d("span",{class:"needle"});t.style.left=`${100*e/Mt}%`;let s=o.
map(({kind:i,start:r,end:a,title:c})=>_(i,(Le(a)-Le(r))/Mt,`${r}\u2013${a} ${c}`)),n=["0","6","12","18","24"].map(i=>d("span",{},i));return d("div",{"aria-hidde\
n":"true"},d("div",{class:"bar"},...s,t),d("div",{class:"hours"},...n))}function Ss({kind:o,start:e,end:t,title:s,locationName:n},i){let r=Le(t)<=i?{class:"past"}:
Le(e)<=i?{"aria-current":"time"}:{},a=d("span",{class:"key","data-kind":o,title:o});return d("li",r,d("time",{},e),a,d("span",{},s),d("small",{},n))}function It(o,e,t){
let[s,n]=St(e),i=e.planSource!=="program";b(o,e.dailyGoal&&d("h3",{},"Today's goal"),d("p",{class:"goal"},e.dailyGoal),d("p",{class:"card"},d("strong",{},s),n),
i&&d("h3",{},"The day"),i&&ks(e.activities,t),i&&d("ol",{class:"timeline"},...e.activities.map(r=>Ss(r,t))))}var Re=class{constructor(e,t,s,n){this.api=e;this.atlas=t;this.town=s;this.mind=n;de(["day","talk","mind"],()=>{this.mind.load()})}api;atlas;town;mind;npcId;plan;shown="";open(e){
this.npcId=e,this.plan=void 0,this.shown="",p("person").hidden=e===void 0,p("overview").hidden=e!==void 0,b(p("day")),this.mind.open(e),this.refresh(),p("person\
-name").focus(),this.loadPlan()}async loadPlan(){let e=this.town.npc(this.npcId??"");if(e)try{let t=await this.api.plan(e.npcId);if(e.npcId!==this.npcId)return;
this.plan=t,this.refresh()}catch(t){if(e.npcId!==this.npcId||this.plan)return;b(p("day"),d("p",{class:"problem"},`No plan to show: ${g.from(t).message}.`))}}refresh(){
let e=this.town.npc(this.npcId??"");if(m(p("person-doing"),e?this.atlas().doing(e):"Away from town"),!e)return;m(p("person-name"),e.name),m(p("person-role"),e.role),
m(p("person-badge"),O(e.name)),p("person-badge").dataset.kind=C(e);let t=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,t]);this.plan&&
s!==this.shown&&It(p("day"),this.plan,t),this.shown=s}};var Ps=80,Ts=30,xs=400;function At({props:o,damage:e,balls:t}){let s=({placementId:i,zone:r})=>r?`${i} \xB7 ${r}`:i,n=new Set(e.map(s));return[...o.map(i=>{let r=!n.
has(s(i));return{...i,key:s(i),state:r?"Whole":"Broken",canHit:r}}),...t.map(i=>({...i,key:s(i),label:"Ball",state:i.moving?"Rolling":"At rest",canHit:!0}))]}function Lt(...o){
let[e=[],...t]=o,s=(n,i)=>d("tr",{},...i.map(r=>d(n,{},r)));return d("table",{},d("thead",{},s("th",e)),d("tbody",{},...t.map(n=>s("td",n))))}var Ne=class{constructor(e,t,s,n){
this.api=e;this.map=t;this.nameOf=s;this.timeRuns=n;p("start-over").addEventListener("click",()=>{confirm("Mend everything, and put this map's markets and place\
d NPCs back as they began?")&&this.act(i=>e.startOver(i))}),setInterval(()=>document.hidden||void this.look(),Ps)}api;map;nameOf;timeRuns;rows=new k(p("props"));scene;isStale=!0;asking=!1;markStale(){
this.isStale=!0}async look(){let{mapId:e}=this.map,t=!!this.scene&&(this.scene.debris.length>0||this.scene.balls.some(n=>n.moving)),s=this.isStale||e!==this.scene?.
mapId||t&&this.timeRuns();if(!(this.asking||e===void 0||!s)){[this.asking,this.isStale]=[!0,!1];try{let n=this.scene=await this.api.sceneWithLayout(e);this.map.
showScene(n),p("scene").hidden||this.show(n,await this.api.economy(e))}catch(n){if(!(n instanceof g))throw n;this.scene&&(this.scene={...this.scene,mapId:e,debris:[],
balls:[]})}finally{this.asking=!1}}}async act(e){m(p("scene-problem"),""),await e(this.scene?.mapId??"").catch(t=>m(p("scene-problem"),`That did not work: ${g.from(
t).message}.`))}hit(e){let t=this.scene&&At(this.scene).find(a=>a.key===e);if(!t)return;let{x:s,y:n,radius:i}=t,r={radius:4,height:200};this.act(a=>this.api.drive(
a,{...r,from:[s-i-Ts,n],to:[s-i,n],velocity:[xs,0]}))}show(e,t){let s=At(e),n=s.length+Object.keys(t.markets).length===0;m(p("scene-note"),n?"Nothing on this ma\
p breaks or trades. A Dream scene adds both.":""),p("start-over").hidden=n,p("props-title").hidden=s.length===0,this.rows.show(s,({key:i})=>i,({key:i,label:r})=>d(
"li",{},d("span",{},r,d("small",{},i)),d("em"),S(()=>this.hit(i),"Hit")),(i,{state:r,canHit:a})=>{m(i.querySelector("em"),r),i.classList.toggle("broken",!a),i.querySelector(
"button")?.toggleAttribute("disabled",!a)}),B(p("ledger"),this.ledger(e,t))}ledger({goods:e,tasks:t},{markets:s,accounts:n}){let i=Object.values(s).flatMap(a=>{
let c=a.open?a.staffed?"Open":"Unstaffed":"Closed",l=Object.entries(a.goods).map(([h,u])=>[e[h]?.label??h,u>0?String(u):"Sold out",String(a.prices[h]??"\u2013")]);
return[d("h3",{},a.label),d("p",{},`${c} \xB7 ${this.nameOf(a.npcId)} \xB7 ${a.credits} credits`),Lt(["Good","Stock","Price"],...l)]}),r=Object.values(n).map(({
npcId:a,task:c,credits:l,satiety:h})=>{let u=c&&t[c.taskId],y=u&&"label"in u?` \xB7 ${u.label}`:"";return[this.nameOf(a)+y,String(l),h.toFixed(0)]});return r.length===
0?i:[...i,d("h3",{},"Accounts"),Lt(["Who","Credits","Satiety"],...r)]}};var Rt=200,Es=20,st="The reply broke off here.",$=(o,e)=>d("p",{class:o},e),Nt=(o,e)=>$(`said mine${e?" private":""}`,o),$t=()=>JSON.parse(sessionStorage.getItem(
"brokenReplies")??"[]");function Ms({role:o,text:e,private:t}){let s=d("div",{},o==="user"?Nt(e,t):$("said",e));return o==="assistant"&&$t().includes(e)&&(s.firstElementChild?.
classList.add("broken"),s.append($("note problem",st))),{element:s,settledAt:0}}var $e=class{constructor(e,t){this.message=e;this.sent=Nt(e,t),this.element=d("d\
iv",{},this.sent,this.answer)}message;settledAt=1/0;failedMessage;element;sent;answer=$("said waiting","\u2026");soFar="";stream(e){return this.answer.textContent=
this.soFar+=e}finish(e,t,s){Object.assign(this.answer,{className:t?"said":"said broken",textContent:e}),t||(this.element.append($("note problem",st)),sessionStorage.
setItem("brokenReplies",JSON.stringify([...$t(),e].slice(-Es)))),this.element.append(...s.map(n=>$("note",n))),this.settledAt=performance.now()}fail(e){this.failedMessage=
this.message,this.sent.classList.add("failed"),this.answer.className="said broken",this.soFar===""&&this.answer.remove(),this.element.append($("note problem",this.
soFar===""?e:`${st} ${e}`))}},Ce=class{element=p("transcript");hint=$("note","");entries=new Map;npcId="";constructor(){new ResizeObserver(()=>this.scrollDown()).
observe(this.element)}show(e){this.npcId=e,b(this.element,this.hint,...(this.entries.get(e)??[]).map(({element:t})=>t)),this.scrollDown()}setName(e){m(this.hint,
`You walk up to ${e} as a resident. Say something, or choose Interact to do what a player's key would.`)}addLine(e,t,s){this.add(e,{element:d("div",{},$(t,s)),settledAt:performance.
now()})}add(e,t){let s=this.entries.get(e)??[];this.entries.set(e,s),s.push(t)>Rt&&s.shift()?.element.remove(),e===this.npcId&&(this.element.append(t.element),this.
scrollDown())}rebuild({sessions:e},t,s){let n=new Map(e.map(({npcId:i,turns:r})=>[i,r]));for(let i of s===void 0?new Set([...this.entries.keys(),...n.keys()]):[
s]){let r=n.get(i)??[],a=r.filter(({role:l})=>l==="user").pop()?.text,c=(this.entries.get(i)??[]).filter(({settledAt:l,failedMessage:h})=>l>t&&!(h&&h===a));this.
entries.set(i,[...r.map(Ms),...c].slice(-Rt))}this.show(this.npcId)}scrollDown(){this.element.scrollTop=this.element.scrollHeight}};var Is=3,As=12e4,Ct="console-";function Ls({emotion:o,gesture:e,act:t,fallbackReason:s},n){return[[o==="neutral"?null:o,e].filter(Boolean).join(" \xB7 "),t?xt(t,
n):"",s?`A stock line, because ${ne(s)}.`:""].filter(Boolean)}function Rs({code:o,message:e}){return o==="network"||o==="timeout"?"The service stopped answering\
, so this may not have been heard.":`Not sent: ${e}.`}var Oe=class{constructor(e,t,s,n,i){this.api=e;this.visitor=t;this.transcript=s;this.speech=n;this.names=i;
p("composer").addEventListener("submit",r=>{r.preventDefault();let a=this.input.value.trim();this.input.value="",a!==""&&this.say(this.npcId,a)})}api;visitor;transcript;speech;names;input=p(
"message");tabId=`${Ct}${Math.random().toString(36).slice(2)}-`;awaited=new Map;sent=0;streams=0;npcId="";async recall(e){let t=performance.now();try{this.transcript.
rebuild(await this.api.exportMemory(P),t,e)}catch(s){if(!(s instanceof g))throw s}}takeReply(e){let{requestId:t,targetUserId:s,npcId:n}=e;s!==P||!t?.startsWith(
Ct)||(this.awaited.get(t)?.(e),t.startsWith(this.tabId)||this.recall(n))}async say(e,t){let{isPrivate:s}=this.visitor,n=new $e(t,s);this.transcript.add(e,n);let i=`${this.
tabId}${++this.sent}`;try{let r=await this.visitor.approach(e,a=>{let c={...a,message:t,requestId:i};return this.streams<Is?this.stream(e,c,n):this.sayAndListen(
e,c)});n.finish(r.text,!r.incomplete,Ls(r,this.names))}catch(r){n.fail(Rs(g.from(r))),e===this.npcId&&s===this.visitor.isPrivate&&(this.input.value||=t)}this.transcript.
scrollDown()}stream(e,t,s){this.streams+=1;let n=i=>{this.speech.say(e,s.stream(i)),e===this.npcId&&this.transcript.scrollDown()};return this.api.say(e,t,n).finally(
()=>this.streams-=1)}sayAndListen(e,t){return new Promise((s,n)=>{this.awaited.set(t.requestId,s),setTimeout(()=>n(new g("timeout","no reply came")),As),this.api.
sayLater(e,t).catch(n)}).finally(()=>this.awaited.delete(t.requestId))}};var _e=class{constructor(e){this.panel=e;let t=n=>{n.preventDefault(),n.stopPropagation()},s=({target:n})=>n instanceof Element&&n.closest("#choices, #press")!==
null;e.addEventListener("click",n=>n.detail>1&&s(n)&&t(n),!0),e.addEventListener("keydown",n=>["Enter"," "].includes(n.key)&&s(n)&&this.isRepeat(n)&&t(n),!0)}panel;timer;changedAt=-1/0;lastKey="";settle(){
this.changedAt=performance.now(),this.panel.classList.add("settling"),clearTimeout(this.timer),this.timer=setTimeout(()=>this.panel.classList.remove("settling"),
500)}isRepeat({key:e,repeat:t}){let s=e===this.lastKey&&performance.now()-this.changedAt<500;return this.lastKey=e,t||s}};var Ot=-1,nt=0,Ns=0,De=class{constructor(e,t,s){this.api=e;this.visitor=t;this.transcript=s;p("press").addEventListener("click",()=>{this.step(async n=>{let i=await t.
approach(n,r=>e.press(n,r));if(i?.type==="npc_dialog")return i;i?s.addLine(n,"said",i.text):s.addLine(n,"note","No scripted line here. Try saying something.")})})}api;visitor;transcript;guard=new _e(
p("talk"));npcId="";shown;call;open(e){this.npcId=e,this.call=void 0,this.show(void 0),this.guard.settle()}takeKey(e){let{shown:t}=this;if(!t||p("talk").hidden)
return!1;let s=/^[1-9]$/.test(e.key)?Number(e.key):1/0;if(e.key==="Escape"&&this.call)return!1;if(e.key==="Escape")this.choose(t,Ot);else{if(s>Math.max(1,t.choices.
length))return!1;this.guard.isRepeat(e)||this.choose(t,t.choices.length===0?nt:s)}return!0}async checkIfEnded(){let{shown:e}=this;if(!e||this.call)return;let s=await this.
api.choose(e.npcId,{userId:P,choice:nt,entered:Ns}).then(()=>{},n=>g.from(n));e!==this.shown||this.call||s?.code!=="not_found"&&!s?.message.includes("no convers\
ation")||(this.show(void 0),this.transcript.addLine(e.npcId,"note","The conversation was cut short."))}choose(e,t){this.step(s=>{let n=e.choices[t-1];return n&&
this.transcript.addLine(s,"said mine",n.text),this.api.choose(s,{userId:P,choice:t,entered:e.entered})})}async step(e){if(this.call)return;let{npcId:t}=this,s=this.
call={},n=await e(t).catch(i=>{this.transcript.addLine(t,"note problem",`That did not work: ${g.from(i).message}.`)});n?.line&&this.transcript.addLine(t,"said",
n.line),s===this.call&&(this.call=void 0,this.show(n&&!n.closed?n:void 0),n&&await this.visitor.showPurse())}show(e){if(e===this.shown)return;let t=p("talk").contains(
document.activeElement);this.shown=e,this.guard.settle();let s=(i,r,a)=>e&&S(()=>this.choose(e,a),d("kbd",{},i),r),n=e?.choices.map(({text:i},r)=>s(String(r+1),
i,r+1))??[];b(p("choices"),...n.length>0?[...n,s("Esc","Walk away",Ot)]:[s("1","Leave",nt)]),t&&(p("choices").querySelector("button")??p("press")).focus()}};var He=class{constructor(e,t,s,n,i){this.town=t;this.visitor=new he(e,t,s,n),this.chat=new Oe(e,this.visitor,this.transcript,s.speech,i),this.dialog=new De(e,this.
visitor,this.transcript),this.chat.recall()}town;transcript=new Ce;visitor;chat;dialog;open(e=""){this.visitor.leave(),this.chat.npcId=e,this.dialog.open(e),this.
transcript.show(e),this.refresh()}takeKey(e){return this.dialog.takeKey(e)}takeReply(e){this.chat.takeReply(e)}startAfresh(){this.chat.recall()}refresh(){this.transcript.
setName(this.town.npc(this.chat.npcId)?.name??"them")}async poll(){await Promise.all([this.visitor.refreshPurse(),this.dialog.checkIfEnded()])}};var $s=[0,1,10,60,600];function Cs(o){let{code:e,message:t}=g.from(o);return["unauthenticated","forbidden","not_found"].includes(e)?"Time did not change: this t\
ab's test token is from an earlier run. Open the link that the service printed.":`Time did not change: ${t}.`}var We=class{constructor(e,t,s){this.api=e;this.clock=
t;this.onSkipped=s;let n=S(()=>this.send({advanceMs:this.hourMs}),"+1 h");b(p("time-controls"),...this.scales.map(({element:i})=>i),n)}api;clock;onSkipped;scales=$s.
map(e=>({timeScale:e,element:S(()=>this.send({timeScale:e}),e===0?"Pause":`${e}\xD7`)}));hourMs=0;takeStatus(e){p("time-controls").hidden=e.env!=="development"||
!this.api.options.testToken,this.hourMs=Math.round(e.dayLengthMinutes*6e4/24)}refresh(){let{date:e,time:t}=this.clock.calendar();m(p("date"),pe(e)),m(p("time"),
t);for(let{timeScale:s,element:n}of this.scales)F(n,s===this.clock.timeScale)}send(e){let t=s=>{this.clock.set(s.now,s),e.advanceMs&&this.onSkipped(),this.refresh()};
m(p("time-problem"),""),this.api.testTime(e).then(t,s=>m(p("time-problem"),Cs(s)))}};var _t={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function W(o,e){return d("li",{},d("span",{},o),d("b",{},e.toLocaleString(
"en")))}function Os({plannerConfigured:o,model:e}){let t=(n,i)=>d("p",{class:"card"},d("strong",{},n),i);if(!o)return t("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${e.missingSettings.join(", ")}.`);let s=e.lastError?`The last error was: ${e.lastError}`:"No call has failed.";return t(
e.paused?"Calls to the model are paused":"A model is set up",s)}function Dt(o,e){let{tokensToday:t,dailyTokenBudget:s,tokensByPurpose:n}=e.model,i=Object.entries(
_t).map(([u,y])=>({...y,tokens:n[u]})),r=Math.max(s,t,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=i.map(({colour:u,tokens:y,label:v})=>_(u,y/r,v)),
l=i.map(({colour:u,tokens:y,label:v})=>W(d("span",{class:"key","data-kind":u},v),y)),h=e.fallbacks.map(({purpose:u,reason:y,count:v})=>W(`${_t[u].label}: ${ne(y)}`,
v));b(o,Os(e),!e.storage.ok&&d("p",{class:"problem"},`The state file cannot be written: ${e.storage.lastError}`),d("h3",{},"Tokens today"),d("p",{class:"figure"},
d("strong",{},t.toLocaleString("en")),a),d("div",{class:"bar budget","aria-hidden":"true"},...c),d("ul",{class:"facts"},...l),d("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),d("h3",{},"Work"),d("ul",{class:"facts"},W("Days planned by the model",e.plans.model),W("Of those, reused from an \
earlier day",e.reusedPlans),W("Days from the routine",e.plans.fallback),W("Plans waiting",e.pendingPlans),W("Calls",e.model.calls),W("Failed calls",e.model.failures)),
h.length>0&&d("h3",{},"Fallbacks"),d("ul",{class:"facts"},...h))}var _s=250,Ds=3e3,Hs=20,Ws=6e4,je=class{constructor(e,t,s){this.api=e;this.link=t;let{town:n}=t,i=()=>this.atlas;this.atlas=new se(s),this.map=new we(this.atlas,
n,{npc:a=>this.choose(a),point:a=>this.news.isShown&&this.news.takePoint(a),overlay:()=>this.person.mind.overlay??this.news.overlay}),this.people=new xe(i,n,{npc:a=>this.
choose(a),place:a=>this.map.showPlace(a)}),this.happenings=new me(e),this.news=new Ae(e,i,n,this.names,this.map,this.happenings,a=>this.choose(a));let r=new Pe(
e,this.names,n.clock,this.happenings,{npc:a=>this.choose(a),happening:a=>this.watch(a)});this.person=new Re(e,i,n,r),this.talk=new He(e,n,this.map,()=>this.atlas.
world.interactRadius,this.names),this.time=new We(e,n.clock,()=>this.map.speech.clear()),this.matches=new ve(e),this.scene=new Ne(e,this.map,this.names.npc,()=>n.
clock.timeScale>0),this.nameTown(),t.listener={event:a=>this.takeEvent(a),mended:()=>this.startAfresh()},p("back").addEventListener("click",()=>this.choose(void 0)),
addEventListener("keydown",a=>this.takeKey(a)),this.refresh(),setInterval(()=>this.refresh(),_s),this.poll(),setInterval(()=>document.hidden||void this.poll(),Ds)}api;link;atlas;map;people;person;talk;time;matches;scene;happenings;news;names={
npc:e=>this.link.town.npc(e)?.name??e,place:e=>this.atlas.placeName(e),map:e=>this.atlas.mapName(e)};showTab=de(["people","news","scene","usage","matches"],e=>{
this.townHasChanged=!0,e==="news"?this.news.poll().catch(()=>{}):this.news.closeForm(),e==="scene"&&this.scene.markStale(),e==="usage"&&this.poll(),e==="matches"&&
this.matches.poll()});isPolling=!1;worldDueAt=0;townHasChanged=!0;usageShown="";takeEvent(e){let{map:t}=this;this.townHasChanged=!0,e.type==="npc_spoke"&&this.talk.
takeReply(e),e.mapId===t.mapId&&/^(scene_|market_|task_|npc_snapshot)/.test(e.type)&&this.scene.markStale(),e.type==="npc_plan_changed"&&e.npcId===this.person.npcId&&
this.person.loadPlan(),e.type==="npc_learned"&&this.news.takeLearned(e),e.type==="npc_conversation"&&t.speech.converse(e),e.type==="npc_spoke"&&(!e.private||e.targetUserId===
P)&&t.speech.say(e.npcId,e.text)}startAfresh(){this.link.town.npc(this.person.npcId??"")||this.choose(void 0),this.map.speech.clear(),this.map.setAtlas(this.atlas),
this.talk.startAfresh(),this.worldDueAt=0,this.poll()}choose(e){let t=this.person.npcId;this.map.choose(e),e!==t&&(this.townHasChanged=!0,this.person.open(e),this.
talk.open(e),e===void 0&&t!==void 0&&(this.news.isShown?this.news:this.people).focus(t))}watch(e){this.choose(void 0),this.showTab("news"),this.news.watch(e)}takeKey(e){
if(!(e.ctrlKey||e.metaKey||e.altKey||e.isComposing||(e.target instanceof HTMLInputElement||e.target instanceof HTMLSelectElement)&&e.key!=="Escape")&&!(e.key===
"Escape"&&e.repeat)){if(this.talk.takeKey(e))return e.preventDefault();if(e.key==="Escape"&&this.news.isShown)return this.news.backToList();(e.key==="Escape"||e.
key==="/")&&this.choose(void 0),e.key==="/"&&(e.preventDefault(),this.showTab("people"),p("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),
this.talk.refresh(),this.townHasChanged&&(this.townHasChanged=!1,p("people").offsetParent&&this.people.refresh(),this.news.refresh(),this.map.refreshSwitches())}async poll(){
if(!this.isPolling){this.isPolling=!0;try{let e=await this.link.status();this.time.takeStatus(e),this.scene.markStale();let{model:t,plans:s,reusedPlans:n,pendingPlans:i,
fallbacks:r,storage:a}=e,c=JSON.stringify([t,s,n,i,r,a]);c!==this.usageShown&&Dt(p("usage"),e),this.usageShown=c,ct(await this.link.watch(this.happenings.loadCalendar()),
this.names);let{person:l,talk:h,news:u}=this;await this.link.watch(Promise.all([l.loadPlan(),l.mind.load(),h.poll(),u.poll()])),performance.now()>=this.worldDueAt&&
await this.link.watch(this.loadWorld())}catch(e){if(!(e instanceof g))throw e}finally{this.isPolling=!1}}}async loadWorld(){let e=performance.now(),t=await this.
api.world(),s=JSON.stringify(t)===JSON.stringify(this.atlas.world);this.worldDueAt=e+Math.min(Ws,Hs*(performance.now()-e)),!s&&(this.link.renew(),this.atlas=new se(
t),this.map.setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){let{name:e,language:t}=this.atlas.world;document.title=`${e} \xB7 world-npc`,
m(p("town-name"),e);for(let s of document.querySelectorAll(".town-text"))s.setAttribute("lang",t)}};var js=1500,Bs=2500,Be=class{constructor(e,t){this.api=e;this.onRefused=t;this.ready=new Promise(s=>this.onReady=s),this.feed=this.follow()}api;onRefused;town=new j;listener;ready;onReady=()=>{};feed;isBroken=!1;isSlow=!1;renew(){
this.isBroken||(this.feed.close(),this.feed=this.follow())}status(){return this.watch(this.feed.sync())}async watch(e){let t=i=>{this.isSlow=i,this.show()},s=setTimeout(
()=>t(!0),Bs),n=await e.finally(()=>clearTimeout(s));return t(!1),n}follow(){let e=new te(this.api,{town:this.town});return e.on("event",t=>this.listener?.event(
t)),e.on("connected",()=>{this.isBroken&&this.listener?.mended(),this.isBroken=this.isSlow=!1,this.show(),this.onReady()}),e.on("disconnected",({error:t,willRetry:s})=>{
if(e.close(),this.isBroken=!0,this.show(),!s)return this.onRefused(t);setTimeout(()=>this.feed=this.follow(),Math.max(js,t.retryAfterMs??0))}),e}show(){m(p("lin\
k"),this.isBroken||this.isSlow?"The service is not answering. Trying again\u2026":"")}};function Wt(){let o=new URLSearchParams(location.hash.slice(1));if(!o.has("token"))return!1;for(let e of["token","time"])sessionStorage.setItem(e,o.get(e)??"");
return history.replaceState(null,"",location.pathname),!0}function it(o){let e=o?.code==="forbidden"?"it is not a backend's token":o?.message;p("app").hidden=!0,
p("sign-in").hidden=!1;let t=o?.code==="unauthenticated"?" If the service has printed a new link, open that.":"";m(p("sign-in-problem"),e?`The console could not\
 open: ${e}.${t}`:""),p("token").focus()}async function Fs(o){let e=new ee({url:location.origin,token:o,testToken:sessionStorage.getItem("time")??"",fetch:(n,i)=>fetch(
n,{...i,keepalive:i?.method==="DELETE"})}),t=await e.world(),s=new Be(e,it);await s.ready,p("app").hidden=!1,new je(e,s,t)}p("sign-in").addEventListener("submit",
o=>{o.preventDefault(),sessionStorage.setItem("token",p("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>Wt()&&
location.reload());Wt();var Ht=sessionStorage.getItem("token");Ht?Fs(Ht).catch(o=>it(g.from(o))):it();
