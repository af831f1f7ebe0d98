// Made by "scripts/web bundle" from service/console/src. Do not edit.
var y=class a extends Error{constructor(e,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=e;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(e){return e instanceof a?e:new a("network",e instanceof Error?e.message:String(e),{cause:e})}};async function zt(a){return typeof a=="string"?a:a()}function St(a,t){return a.code==="unauthenticated"?typeof t!="function":["forbidden","not_found","invalid_r\
equest"].includes(a.code)}function mt(a,t){let e=Number(t?.headers.get("Retry-After")),s={status:t?.status,retryAfterMs:e>0?e*1e3:void 0};try{let{error:n}=JSON.
parse(a);if(typeof n.code=="string")return new y(n.code,n.message,s)}catch{}return new y("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function Ut(a){
let t={};for(let e of a.split(`
`))e.startsWith("id: ")&&(t.id=e.slice(4)),e.startsWith("data: ")&&(t.data=e.slice(6));return t}var K=class{constructor(t){this.options=t}options;async text(t){
let e="";for await(let s of this.read(t))e+=s;return e}async json(t){let e=await this.text(t);return e===""?void 0:JSON.parse(e)}async*stream(t){let e="";for await(let s of this.
read({...t,headers:{Accept:"text/event-stream"}})){let n=(e+s).split(`

`);e=n.pop()??"",yield*n.map(Ut)}}async*read(t){let e=new AbortController,s=()=>e.abort(new y("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(t.waitMs??0),i=o=>{let c=setTimeout(()=>e.abort(new y("timeout","the service did not answer")),n);return o.finally(()=>clearTimeout(c))};t.signal?.aborted&&s(),
t.signal?.addEventListener("abort",s);let r=!1;try{let o=await i(this.send(t,e.signal));if(!o.ok)throw mt(await i(o.text()),o);let c=o.body?.getReader(),d=new TextDecoder;
for(;c;){let{done:h,value:m}=await i(c.read());if(h)break;yield d.decode(m,{stream:!0})}r=!0}catch(o){throw y.from(e.signal.aborted?e.signal.reason:o)}finally{t.
signal?.removeEventListener("abort",s),r||s()}}async send({method:t,path:e,query:s={},body:n,headers:i},r){let o=new URL(this.options.url.replace(/\/+$/,"")+e);
for(let[d,h]of Object.entries(s))h!==void 0&&o.searchParams.set(d,String(h));let c=await zt(this.options.token??"");return(this.options.fetch??fetch)(o,{method:t,
signal:r,body:n&&JSON.stringify(n),headers:{...c&&{Authorization:`Bearer ${c}`},...n&&{"Content-Type":"application/json"},...i}})}};var Vt=15e3,Xt=6e5;function u(a,...t){return"/world-npcs"+String.raw(a,...t.map(encodeURIComponent))}var q=class{constructor(t){this.options=t;this.http=new K(t)}options;http;health(){
return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(u`/status`)}world(){return this.get(u`/world`)}snapshot(t){
return this.get(u`/maps/${t}/snapshot`)}npcs(t={}){return this.get(u`/npcs`,t)}npc(t){return this.get(u`/npcs/${t}`)}plan(t){return this.get(u`/npcs/${t}/plan`)}events(t={}){
return this.http.json({method:"GET",path:u`/events`,query:t,waitMs:t.wait})}async*eventStream(t,e){let s=t.after,n={method:"GET",path:u`/events`,query:t,signal:e,
waitMs:Vt};for await(let{id:i,data:r}of this.http.stream(n)){if(r!==void 0&&i===void 0)throw mt(r);s=Number(i??s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(
r)}}}place(t,e){return this.put(u`/residents/${t}/presence`,e)}placeMany(t){return this.post(u`/presence`,{residents:t})}leave(t){return this.delete(u`/residents/${t}/presence`)}async say(t,e,s){
let n=u`/npcs/${t}/interact`;if(!s)return this.post(n,e);for await(let{data:i}of this.http.stream({method:"POST",path:n,body:e})){if(i===void 0)continue;let r=JSON.
parse(i);if(r.type==="npc_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.type==="npc_interaction_error")throw new y(r.code,r.message)}throw new y("net\
work","the reply was cut short")}async sayLater(t,e){await this.post(u`/npcs/${t}/interact`,{...e,wait:!1})}press(t,e={}){return this.post(u`/npcs/${t}/interact`,
e)}choose(t,e){return this.post(u`/npcs/${t}/choose`,e)}endTalk(t,e){return this.delete(u`/npcs/${t}/interact`,{userId:e})}exportMemory(t){return this.get(u`/residents/${t}/memory`)}recall(t,e){
return this.get(u`/residents/${t}/memory`,e)}async eraseMemory(t,e="talk"){await this.delete(u`/residents/${t}/memory`,{scope:e})}notices(){return this.get(u`/notices`)}postNotice(t){
return this.post(u`/notices`,t)}liftNotice(t){return this.delete(u`/notices/${t}`)}sendOnErrand(t,e){return this.post(u`/npcs/${t}/errands`,e)}cancelErrand(t,e){
return this.delete(e?u`/npcs/${t}/errands/${e}`:u`/npcs/${t}/errands`)}setNpcPresence(t,e){return this.put(u`/npcs/${t}/presence`,e)}reload(){return this.post(u`/reload`,
{})}setClock(t){return this.post(u`/clock`,t)}testTime(t){let e={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:u`/test-time`,
body:t,headers:e,waitMs:Xt})}account(t){return this.get(u`/residents/${t}/account`)}changeAccount(t,e){return this.post(u`/residents/${t}/account`,e)}drive(t,e){
return this.post(u`/maps/${t}/drive`,e)}scene(t){return this.get(u`/maps/${t}/scene`)}sceneWithLayout(t){return this.get(u`/maps/${t}/scene`,{layout:"true"})}reset(t,e){
return this.post(u`/maps/${t}/reset`,{userId:e})}startOver(t,e={}){return this.post(u`/maps/${t}/start-over`,e)}commerce(t,e){return this.post(u`/residents/${t}/commerce`,
e)}economy(t){return this.get(u`/maps/${t}/economy`)}directors(t={}){return this.get(u`/directors`,t)}putDirector(t,e={}){return this.put(u`/directors/${t}`,e)}tickDirector(t,e){
return this.post(u`/directors/${t}/tick`,e)}director(t){return this.get(u`/directors/${t}`)}directorHistory(t){return this.get(u`/directors/${t}/history`)}deleteDirector(t){
return this.delete(u`/directors/${t}`)}waveSchedules(t={}){return this.get(u`/waves`,t)}putWaves(t,e={}){return this.put(u`/waves/${t}`,e)}tickWaves(t,e){return this.
post(u`/waves/${t}/tick`,e)}waves(t){return this.get(u`/waves/${t}`)}deleteWaves(t){return this.delete(u`/waves/${t}`)}get(t,e){return this.http.json({method:"G\
ET",path:t,query:e})}post(t,e){return this.http.json({method:"POST",path:t,body:e})}put(t,e){return this.http.json({method:"PUT",path:t,body:e})}delete(t,e){return this.
http.json({method:"DELETE",path:t,query:e})}};var z=class{constructor(t=()=>performance.now()){this.localMs=t}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(t=this.now()){let e=this.day.reading+(t-this.day.world)*this.day.pace,
s=new Date(e).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(e-Date.parse(n))/6e4}}sync(t,e=0){this.anchor={world:t,local:this.localMs()-
e/2}}set(t,e,s=0){this.scale=e.timeScale;let n=e.paused?0:1440/e.dayLengthMinutes;this.day={world:t,reading:Date.parse(e.date)+e.timeMs,pace:n},this.sync(t,s)}witness(t){
t>this.now()&&this.sync(t)}};var U=class{constructor(t={}){this.options=t}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.connectedAt>
5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:t=250,maxMs:e=15e3}=this.options;return Math.min(e,t*2**this.failures++)*(.5+Math.random()/2)}};var V=class{listeners=new Map;on(t,e){let s=this.listeners.get(t)??new Set;return this.listeners.set(t,s.add(e)),()=>s.delete(e)}next(t,e=()=>!0){return new Promise(
s=>{let n=this.on(t,i=>{e(i)&&(n(),s(i))})})}emit(t,e){for(let s of[...this.listeners.get(t)??[]])try{s(e)}catch(n){queueMicrotask(()=>{throw n})}}relay(t){this.
emit(t.type,t)}};function Jt(a,t){let e=a.slice(1).map(([r,o],c)=>{let[d,h]=a[c]??[r,o];return{x:r,y:o,dx:r-d,dy:o-h,length:Math.hypot(r-d,o-h)}}),s=(1-t)*e.reduce((r,o)=>r+o.length,
0);for(let{x:r,y:o,dx:c,dy:d,length:h}of e.reverse()){if(h>0&&s<=h+1e-6){let m=s/h;return{x:r-c*m,y:o-d*m,progress:t,heading:Math.atan2(d,c)}}s-=h}let[n,i]=a[0]??
[0,0];return{x:n,y:i,progress:t}}function Pt(a,t){let e=a.endsAt-a.startedAt,s=e>0?Math.min(1,Math.max(0,(t-a.startedAt)/e)):1;switch(a.kind){case"walk":return Jt(
a.path,s);case"transition":return{x:a.from.x,y:a.from.y,progress:s};case"perform":return{x:a.x,y:a.y,progress:s,heading:a.heading};default:return}}function Tt(a){let{npcId:t,name:e,role:s,meta:n,mapId:i,version:r,dailyGoal:o,planSource:c,activeAction:d,x:h,y:m}=a;return{npc:{npcId:t,name:e,role:s,meta:n,mapId:i,
version:r,dailyGoal:o,planSource:c,activeAction:d},x:h,y:m,ended:!1}}var X=class{constructor(t=new z){this.clock=t}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(t){return(t===void 0?this.mapIds():[t]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],n=>n.npc))}npc(t){return this.find(t)?.npc}pose(t,e=this.
clock.now()){let s=this.find(t);if(s)return(s.ended?void 0:Pt(s.npc.activeAction,e))??{x:s.x,y:s.y,progress:1}}reset(t){let e=new Map(t.npcs.map(s=>[s.npcId,Tt(
s)]));this.maps.set(t.mapId,{seq:t.seq,entries:e}),this.clock.set(t.at,t)}forget(t){this.maps.delete(t)}apply(t){let e=this.maps.get(t.mapId);if(t.type==="npc_s\
napshot"&&(!e||t.seq>=e.seq))return this.reset(t),!0;if(!e||t.seq<=e.seq)return!1;e.seq=t.seq,this.clock.witness(t.at),t.type==="npc_entered"&&e.entries.set(t.npcId,
Tt(t.npc)),t.type==="npc_left"&&e.entries.delete(t.npcId);let s="npcId"in t?e.entries.get(t.npcId):void 0;return s&&(t.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:t.dailyGoal,planSource:t.planSource}:t.type==="npc_action_started"&&t.version>s.npc.version?(s.npc={...s.npc,version:t.version,activeAction:t.action},
s.ended=!1):t.type==="npc_action_completed"&&t.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:t.x,y:t.y,ended:!0})),!0}find(t){
let e;for(let{entries:s}of this.maps.values()){let n=s.get(t);n&&(!e||n.npc.version>e.npc.version)&&(e=n)}return e}};var Yt=3e4,F=class extends V{constructor(e,s={}){super();this.api=e;this.options=s;this.cursor=s.after,this.backoff=new U(s.retry),this.follow()}api;options;town=new X;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;hasGap=!1;close(){
this.stop.abort(),clearTimeout(this.timer)}async sync(){let e=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-e),
s}async follow(){let e=new y("network","the event stream ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(i){e=y.from(i)}if(clearTimeout(
this.timer),this.stop.signal.aborted)return;let s=!St(e,this.api.options.token),n=Math.max(this.backoff.nextMs(),e.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{
this.follow()},n)),e.code==="cursor_expired"?(this.hasGap=this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:e,willRetry:s})}async takeSnapshots(){
let{mapId:e}=this.options,s=e===void 0?(await this.api.world()).maps.map(r=>r.id):[e],n=[];for(let r of s)n.push(await this.api.snapshot(r));let i=n[0]?.seq??0;
if(this.hasGap&&await this.deliverKept(i),!this.stop.signal.aborted){for(let r of this.town.mapIds())this.town.forget(r);for(let r of n)this.town.reset(r);(this.
hasGap||this.cursor===void 0)&&(this.cursor=i),this.hasGap=this.needsSnapshots=!1;for(let r of n)this.deliver(r)}}async deliverKept(e){let s=o=>this.api.events(
{kept:!0,after:o,mapId:this.options.mapId}),n=this.cursor!==void 0&&this.cursor<=e?this.cursor:0,{events:i,next:r}=await s(n).catch(o=>{if(y.from(o).code==="cur\
sor_expired")return s(0);throw o});for(;i.length>0;{events:i,next:r}=await s(r))for(let o of i){if(o.seq>e||this.stop.signal.aborted)return;o.seq<=n||(this.cursor=
o.seq,this.deliver(o))}}async stream(){let e={after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:n,event:i}of this.api.eventStream(e,this.
stop.signal)){if(this.stop.signal.aborted)return;s||(s=!0,this.backoff.connected(),this.syncAfter(Yt),this.emit("connected",void 0)),this.cursor=n,i&&(this.town.
apply(i),this.deliver(i))}}syncAfter(e){this.timer=setTimeout(()=>{this.syncAfter(e),this.sync().catch(()=>{})},e)}deliver(e){this.stop.signal.aborted||(this.emit(
"event",e),this.relay(e))}};var B=class{constructor(t){this.world=t;for(let e of t.maps)for(let{id:s,x:n,y:i}of e.nodes)this.nodes.set(s,{mapId:e.id,x:n,y:i});this.places=new Map(t.locations.
map(e=>[e.id,e]))}world;nodes=new Map;places;mapName(t){return this.world.maps.find(e=>e.id===t)?.name||t}spots(t){return t.nodes.flatMap(e=>{let s=this.nodes.get(
e);return s?[[s.x,s.y]]:[]})}doing({activeAction:t,mapId:e}){if(t.kind==="transition")return`Going through to ${this.mapName(t.to.mapId)}`;let s=t.errandId?" (a\
n errand)":"";if(t.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(e)}`;let n=this.places.get(t.locationId??"")?.name??this.mapName(e);return`${t.title||
"Standing"}${s} \xB7 ${n}`}},ut=["work","eat","social","leisure","rest","sleep","talk","walk"];function D({activeAction:a}){return a.kind==="perform"&&ut.includes(
a.activityKind)?a.activityKind:"walk"}function _(a){return/[\p{L}\p{N}]/u.exec(a)?.[0].toUpperCase()??"\u2022"}function l(a){let t=document.getElementById(a);if(!t)throw new Error(`the page has no #${a}`);return t}function p(a,t={},...e){let s=document.createElement(a);for(let[
n,i]of Object.entries(t))s.setAttribute(n,i);return k(s,...e),s}function k(a,...t){a.replaceChildren(...t.filter(e=>!!e))}function T(a,...t){let e=p("button",{type:"\
button"},...t);return e.addEventListener("click",a),e}function g(a,t){a&&a.textContent!==t&&(a.textContent=t)}function L(a,t){a.setAttribute("aria-pressed",String(
t))}function J(a,t,e){let s=p("span",{"data-kind":a,title:e});return s.style.width=`${t*100}%`,s}function Y(a,t){let e=s=>{for(let n of a)l(n).hidden=n!==s,L(l(
`show-${n}`),n===s);t?.(s)};for(let s of a)l(`show-${s}`).addEventListener("click",()=>e(s));return e}var E=class{constructor(t){this.parent=t}parent;children=new Map;show(t,e,s,n){
let i=new Set(t.map(e));for(let[r,o]of this.children)!i.has(r)&&this.children.delete(r)&&o.remove();t.forEach((r,o)=>{let c=this.children.get(e(r))??s(r);this.children.
set(e(r),c);let d=this.parent.children[o]??null;d!==c&&this.parent.insertBefore(c,d),n(c,r)})}};function R(a){let[t,e]=a[0]??[0,0],s={left:t,top:e,right:t,bottom:e};for(let[n,i]of a)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
i),s.bottom=Math.max(s.bottom,i);return s}var N=class{taken=[];reserve(t,e,s,n){this.taken.push({left:t-s/2,right:t+s/2,top:e,bottom:e+n})}take(t,e,s,n){let i=this.
taken.every(r=>r.right<=t-s/2||r.left>=t+s/2||r.bottom<=e||r.top>=e+n);return i&&this.reserve(t,e,s,n),i}},Qt=4,Zt=1.3,Et=36,te=5,Q=class{constructor(t,e){this.
element=t;this.on=e;new ResizeObserver(()=>{[this.width,this.height]=[t.clientWidth,t.clientHeight],this.fitted&&this.fit(),this.version++}).observe(t),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=R([]);fittedScale=1;fitted=!0;toScreen(t,e){return[(t-this.x)*this.scale+this.width/
2,(e-this.y)*this.scale+this.height/2]}shows([t,e],s){return t>-s&&e>-s&&t<this.width+s&&e<this.height+s}fit(){let{left:t,top:e,right:s,bottom:n}=this.bounds,i=Math.
min(60,this.width/20,this.height/12),r=(this.width-1.5*i)/(s-t+1),o=(this.height-Et-2*i)/(n-e+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,o,Zt)),this.
lookAt((t+s)/2,(e+n)/2-Et/2/this.scale),this.fitted=!0}lookAt(t,e,s=0){[this.x,this.y]=[t,e],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(t,e=this.
width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(Qt,Math.max(this.fittedScale/2,n*t));let i=1/n-1/this.scale;this.lookAt(this.x+(e-this.width/2)*i,
this.y+(s-this.height/2)*i)}pan(t,e){this.lookAt(this.x-t/this.scale,this.y-e/this.scale),this.on.pan()}within(t){let{left:e,top:s}=this.element.getBoundingClientRect();
return[t.clientX-e,t.clientY-s]}listenToPointers(){let t=new Map,e=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),
e=t.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener("pointermove",n=>{let[i,r]=[t.get(n.pointerId),this.within(n)],o=(d,h)=>Math.hypot(d[0]-
h[0],d[1]-h[1]);if(!i||!(e||=o(i,r)>te))return;let c=[...t].find(([d])=>d!==n.pointerId)?.[1];c?this.zoom(o(r,c)/(o(i,c)||1),...c):this.pan(r[0]-i[0],r[1]-i[1]),
t.set(n.pointerId,r)}),this.element.addEventListener("pointerup",n=>{t.delete(n.pointerId)&&!e&&this.on.tap(...this.within(n))}),this.element.addEventListener("\
pointercancel",n=>t.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.
element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let t={ArrowLeft:()=>this.pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.
pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(.7142857142857143),0:()=>this.fit()};this.element.addEventListener("keydown",e=>{let s=t[e.
key];!s||e.ctrlKey||e.metaKey||e.altKey||(e.preventDefault(),s())})}};var Z="Inter, system-ui, sans-serif";function ft(){let a=getComputedStyle(document.documentElement),t=new Map;return e=>(t.has(e)||t.set(e,a.getPropertyValue(`-\
-${e}`)),t.get(e)??"")}function O(a,t){let e=a.getContext("2d");if(!e)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(t.width*devicePixelRatio),
Math.round(t.height*devicePixelRatio)];return(a.width!==s||a.height!==n)&&Object.assign(a,{width:s,height:n}),e.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),e.clearRect(0,0,t.width,t.height),Object.assign(e,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function A(a,t=new Path2D){return a.
forEach(([e,s],n)=>n===0?t.moveTo(e,s):t.lineTo(e,s)),t}function S([a,t],e,s=new Path2D){return s.moveTo(a+e,t),s.arc(a,t,e,0,2*Math.PI),s}function P(a,t,e,s){Object.
assign(a,{strokeStyle:e,lineWidth:s}).stroke(t)}function x(a,t,e){Object.assign(a,{fillStyle:e}).fill(t)}var ee=150,se=6,ne=8,tt=class{canvas=l("figures");captions=new E(l("tags"));sizes=new WeakMap;draw(t,e,s,n){let i=O(this.canvas,s),r=t.length>ee,o=r?3.5:Math.min(
15,Math.max(5.5,17*s.scale)),c=t.filter(f=>f.chosen),d=t.filter(f=>!f.chosen);for(let{npc:f,at:b}of c){let I=f.activeAction.kind==="walk"?f.activeAction.path:[];
i.setLineDash([.1,7]),P(i,A(I.map(ht=>s.toScreen(...ht))),n("accent"),3),i.setLineDash([]),P(i,S(b,o+4.5),n("ink"),1.5)}if(e){let f=S(s.toScreen(e.x,e.y),o*.6);
x(i,f,n("paper")),P(i,f,n("accent"),3)}i.font=`600 ${Math.round(o*1.05)}px ${Z}`;for(let{npc:f,pose:b,at:I}of[...d,...c])i.globalAlpha=f.activeAction.kind==="tr\
ansition"?1-b.progress*.8:1,r||x(i,S(I,o+1.75),n("paper")),x(i,S(I,o),n(D(f))),i.fillStyle=n("paper"),o>=7&&i.fillText(_(f.name),I[0],I[1]+.5);i.globalAlpha=1;let h=[
...c,...d].filter(f=>f.says).slice(0,ne),m=r||o<6&&t.length>se?c:[...c,...d],v=new N;if(!r)for(let{at:f}of t)v.reserve(f[0],f[1]-o,2*o,2*o);let w=new N;this.captions.
show([...m.map(f=>({figure:f,kind:"tag",text:f.npc.name})),...h.map(f=>({figure:f,kind:"bubble",text:f.says??""}))],({figure:f,kind:b})=>`${b} ${f.npc.npcId}`,({
figure:f,kind:b})=>p("div",{class:b,"data-npc":f.npc.npcId}),(f,b)=>this.place(f,b,o,s,b.kind==="tag"?v:w))}place(t,{figure:e,kind:s,text:n},i,r,o){let{width:c,
height:d}=this.measure(t,n),[h,m]=e.at,v;if(s==="bubble")h=Math.min(r.width-c/2-4,Math.max(c/2+4,h)),m=Math.max(d+4,m-i-11),t.style.setProperty("--tail",`${e.at[0]-
h}px`),v=o.take(h,m-d,c,d);else{t.classList.toggle("chosen",e.chosen);let w=i+(e.chosen?8:4),b=[[h,m+w],[h+w+c/2,m-d/2],[h-w-c/2,m-d/2]].find(([I,ht])=>o.take(I,
ht,c+2,d));[h,m]=b??[h,m+w],!b&&e.chosen&&o.reserve(h,m,c,d),v=b!==void 0||e.chosen}t.style.visibility=v?"":"hidden",t.style.transform=`translate(${Math.round(h)}\
px, ${Math.round(m)}px)`}measure(t,e){let s=this.sizes.get(t);return s?.text!==e&&(g(t,e),s={text:e,width:t.offsetWidth,height:t.offsetHeight},this.sizes.set(t,
s)),s}};var H=20,ie=.4,Mt=18,re=1e3,oe=40,ae=120,et=class{constructor(t,e,s,n){this.canvas=t;this.map=s;this.colour=n;let i=s.obstacles.map(r=>r.polygon);this.points=[...s.
nodes.map(({x:r,y:o})=>[r,o]),...i.flat()],this.blocks=i.map(r=>A([...r,...r.slice(0,1)])),this.traceLanes(e),this.findDoors(e),this.tracePlaces(e)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(t,e){let{x:s,y:n,scale:i,version:r}=t;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:e});let o=`${t.
width} ${t.height}`;if(this.isMesh&&this.drawn?.size===o&&e-this.moved.at<ae){let d=i/this.drawn.scale,[h,m]=t.toScreen(this.drawn.x,this.drawn.y),[v,w]=[h-d*t.
width/2,m-d*t.height/2];this.canvas.style.transform=`translate(${v}px, ${w}px) scale(${d})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:i,version:r,
size:o};let c=O(this.canvas,t);this.drawShapes(c,t),this.drawLabels(c,t)}get isMesh(){return this.map.edges.length>=re}traceLanes({world:t,nodes:e}){let s=new Set(
t.locations.flatMap(i=>i.nodes)),n=new Map;for(let i of this.map.edges.flat())n.set(i,(n.get(i)??0)+1);for(let i of this.map.edges){let r=this.isMesh||i.some(c=>s.
has(c)&&n.get(c)===1),o=i.flatMap(c=>e.get(c)??[]).map(({x:c,y:d})=>[c,d]);A(o,r?this.footpaths:this.lanes)}}findDoors(t){for(let{from:e,to:s}of t.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,i]=[t.nodes.get(e),t.nodes.get(s)];n?.mapId!==this.map.id||!i||(this.doors.push({at:[n.x,n.y],toMapId:i.mapId}),this.
labels.push({text:t.mapName(i.mapId),box:R([[n.x,n.y]]),kind:"door"}))}}tracePlaces(t){for(let e of t.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=t.
spots(e),n=R(s),[i,r]=[n.right-n.left+2*H,n.bottom-n.top+2*H];this.places.roundRect(n.left-H,n.top-H,i,r,H/2);for(let o of s)S(o,5,this.spots);this.labels.push(
{text:e.name,box:n,kind:e.tags.includes("private")?"private":"public"})}this.labels.sort((e,s)=>+(e.kind==="private")-+(s.kind==="private"))}drawShapes(t,e){let s=1/
e.scale;t.save(),t.translate(...e.toScreen(0,0)),t.scale(e.scale,e.scale),t.globalAlpha=.22,x(t,this.places,this.colour("place")),t.globalAlpha=1;for(let n of this.
blocks)P(t,n,this.colour("block-edge"),2*s);for(let n of this.blocks)x(t,n,this.colour("block"));P(t,this.lanes,this.colour("lane-edge"),Mt+2*s),P(t,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),P(t,this.lanes,this.colour("lane"),Mt),x(t,this.spots,this.colour("lane")),t.restore();
for(let n of this.doors){let[i,r]=e.toScreen(...n.at),o=A([[i+5,r+6],[i-5,r+6]]);o.arc(i,r-2,5,Math.PI,0),o.closePath(),P(t,o,this.colour("paper"),4),x(t,o,this.
colour("accent"))}}drawLabels(t,e){let s=new N;t.lineWidth=3;let n=e.scale<ie;for(let{text:i,box:r,kind:o}of this.labels){let[c,d]=e.toScreen((r.left+r.right)/2,
r.top);if(!e.shows([c,d],100)||n&&o==="private")continue;let h=/\p{Script=Han}/u.test(i)?"":"italic";t.font=o==="door"?`600 11px ${Z}`:`${h} ${n?12:14}px ${this.
colour("serif")}`;let{width:m}=t.measureText(i),v=9+(o==="door"?8:Math.max(7,H*e.scale)),f=[0,6,12,18,24,30,36].map(b=>d-v-b).find(b=>this.isClear(t,e,c,b,m))??
d-v;s.take(c,f-10,m+12,20)&&(t.fillStyle=this.colour(o==="door"?"accent":"place-ink"),t.strokeStyle=this.colour(this.isBlocked(t,e,c,f)?"block":"ground"),t.strokeText(
i,c,f),t.fillText(i,c,f))}}isClear(t,e,s,n,i){let r=[-6,-2,2,6].flatMap(o=>[-.4,.4].map(c=>this.isBlocked(t,e,s+c*i,n+o)));return new Set(r).size===1}isBlocked(t,e,s,n){
if(this.blocks.length>oe)return!1;let[i,r]=e.toScreen(0,0),o=devicePixelRatio/e.scale;return this.blocks.some(c=>t.isPointInPath(c,(s-i)*o,(n-r)*o))}};var gt=.5;function ce({x:a,y:t,z:e,axes:s,size:n},i){let r=s.map(([d,h,m],v)=>{let w=(n[v]??0)*i/2;return[d*w,(h-m*gt)*w]}),o=d=>r.reduce(([h,m],[v,w],f)=>{let b=d[f]??
0;return[h+b*v,m+b*w]},[a,t-e*gt]),c=[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]];return[0,1,2].flatMap(d=>[-1,1].map(h=>c.map(m=>o([...m.slice(0,d),h,...m.slice(d)]))))}
function At(a,t,e,s){let n=O(a,e);if(!t)return;let i=1/e.scale;n.save(),n.translate(...e.toScreen(0,0)),n.scale(e.scale,e.scale),n.setLineDash([3*i,4*i]);for(let{
x:r,y:o,radius:c,open:d,staffed:h}of Object.values(t.markets))P(n,S([r,o],c),s(d&&h?"eat":"soft"),1.2*i);n.setLineDash([]);for(let{x:r,y:o,radius:c}of t.props)x(
n,S([r,o],Math.max(c,3*i)),s("rest"));for(let{x:r,y:o,radius:c}of t.damage){let d=Math.max(c,3*i),h=d/2;x(n,S([r,o],d+i),s("ground"));let m=A([[r-h,o-h],[r+h,o+
h]],A([[r-h,o+h],[r+h,o-h]]));P(n,S([r,o],d,m),s("alarm"),1.5*i)}for(let r of t.debris){let o=ce(r,r.scale).map(c=>A(c));for(let c of o)P(n,c,s("place-ink"),1.5*
i);for(let c of o)x(n,c,s("place"))}for(let{x:r,y:o,z:c,radius:d}of t.balls)x(n,S([r,o],d),s("lane-edge")),x(n,S([r,o-c*gt],d),s("eat"));n.restore()}function It(a){return Math.min(9e3,3e3+50*a.length)}var st=class{lines=new Map;say(t,e){let s=performance.now();this.lines.set(t,[{text:e,from:s,until:s+It(e)}])}converse({
npcIds:t,lines:e}){let s=performance.now();for(let n of t)this.lines.set(n,[]);e.forEach(({npcId:n,text:i,delayMs:r},o)=>{let c=s+(e[o+1]?.delayMs??r+It(i));this.
lines.get(n)?.push({text:i,from:s+r,until:c})})}clear(){this.lines.clear()}current(){let t=performance.now(),e=new Map;for(let[s,n]of this.lines){let i=n.find(({
until:o})=>o>t);if(i||this.lines.delete(s),!i||i.from>t)continue;let r=[...i.text];e.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return e}};var le=20,Ct=.4,nt=class{constructor(t,e,s){this.atlas=t;this.town=e;this.onChoose=s;let n=l("map");this.camera=new Q(n,{tap:(o,c)=>this.tap([o,c]),pan:()=>this.
following=!1}),n.addEventListener("pointermove",o=>{n.classList.toggle("over-person",!!yt(this.figures,this.camera.within(o)))}),l("zoom-in").addEventListener("\
click",()=>this.camera.zoom(1.5)),l("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),l("zoom-fit").addEventListener("click",()=>this.camera.fit()),
k(l("legend"),...ut.map(o=>p("li",{"data-kind":o},o))),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=ft(),this.setAtlas(
this.atlas)});let i=[...t.world.maps].sort((o,c)=>e.npcs(c.id).length-e.npcs(o.id).length)[0];this.show(i?.id);let r=o=>{requestAnimationFrame(r),this.draw(o)};
requestAnimationFrame(r)}atlas;town;onChoose;speech=new st;visitor;camera;layer=new tt;switches=new E(l("maps"));colour=ft();ground;figures=[];chosenId;following=!1;lastDrawn="";scene;sceneDrawn=-1;get mapId(){
return this.ground?.map.id}showScene(t){this.scene=t,this.sceneDrawn=-1}setAtlas(t){this.atlas=t,this.show(this.ground?.map.id)}choose(t){this.chosenId=t,this.following=
!0;let[e,s]=[this.town.npc(t??""),this.town.pose(t??"")];!e||!s||(e.mapId!==this.ground?.map.id&&this.show(e.mapId),this.camera.scale<Ct&&this.camera.lookAt(s.x,
s.y,1.5*Ct))}showPlace(t){this.visit(t.mapId);let{left:e,top:s,right:n,bottom:i}=R(this.atlas.spots(t));this.camera.lookAt((e+n)/2,(s+i)/2,1.3)}refreshSwitches(){
this.switches.show(this.atlas.world.maps,t=>`${t.id} ${t.name}`,t=>T(()=>this.visit(t.id),this.atlas.mapName(t.id),p("span",{title:"People here"})),(t,e)=>{L(t,
e.id===this.ground?.map.id),g(t.lastElementChild,String(this.town.npcs(e.id).length))})}visit(t){this.following=!1,this.show(t)}show(t){let{maps:e}=this.atlas.world,
s=e.find(({id:r})=>r===t)??e[0];if(!s)return;let n=s.id!==this.ground?.map.id;this.ground=new et(l("ground"),this.atlas,s,this.colour);let i=this.town.npcs(s.id).
flatMap(r=>this.town.pose(r.npcId)??[]);this.camera.bounds=R([...this.ground.points,...i.map(({x:r,y:o})=>[r,o])]),n&&this.camera.fit(),this.lastDrawn="",this.sceneDrawn=
-1,this.refreshSwitches()}tap(t){let e=yt(this.figures,t);if(e)return this.onChoose(e.npc.npcId);let s=(this.ground?.doors??[]).map(i=>({...i,at:this.camera.toScreen(
...i.at)})),n=yt(s,t);n&&this.visit(n.toMapId)}follow(){let[t,e]=[this.town.npc(this.chosenId??""),this.town.pose(this.chosenId??"")];!t||!e||(t.mapId!==this.ground?.
map.id&&this.show(t.mapId),this.camera.shows(this.camera.toScreen(e.x,e.y),-24)||this.camera.lookAt(e.x,e.y))}draw(t){this.following&&this.follow();let{camera:e,
ground:s,town:n}=this;if(!s||e.width===0)return;s.update(e,t),this.sceneDrawn!==e.version&&At(l("prop-layer"),this.scene?.mapId===s.map.id?this.scene:void 0,e,this.
colour),this.sceneDrawn=e.version;let[i,r]=[n.clock.now(),this.speech.current()];this.figures=n.npcs(s.map.id).flatMap(d=>{let h=n.pose(d.npcId,i),m=h&&e.toScreen(
h.x,h.y);return!m||!e.shows(m,10)?[]:[{npc:d,pose:h,at:m,chosen:d.npcId===this.chosenId,says:r.get(d.npcId)}]});let o=this.figures.map(({npc:d,pose:h})=>d.version+
(d.activeAction.kind==="perform"?"":`:${h.progress}`)),c=JSON.stringify([e.version,this.chosenId,this.visitor,[...r],o]);c!==this.lastDrawn&&(this.lastDrawn=c,this.
layer.draw(this.figures,this.visitor?.mapId===s.map.id?this.visitor:void 0,e,this.colour))}};function yt(a,[t,e]){let s=({at:n})=>Math.hypot(n[0]-t,n[1]-e);return a.
filter(n=>s(n)<le).sort((n,i)=>s(n)-s(i))[0]}var W={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisure"}},
M={left:40,right:14,top:26,bottom:26},Lt=40,de=.38,pe=30;function j(a,t,e=""){let s=document.createElementNS("http://www.w3.org/2000/svg",a);for(let[n,i]of Object.
entries(t))s.setAttribute(n,String(i));return s.textContent=e,s}function wt(a){return`${Math.floor(a/60)}:${String(Math.floor(a%60)).padStart(2,"0")}`}function Nt(a,t){
let e=Math.max(...t);return t.find(s=>s>=a)??Math.ceil(a/e)*e}var vt=class{constructor(t,{width:e,height:s}){this.samples=t;this.start=t[0]?.time??0,this.span=Math.
max((t.at(-1)?.time??0)-this.start,pe),this.right=Math.max(e-M.right,M.left+1);let n=Math.max(s-M.top-M.bottom-Lt,0),i=Math.max(1,...t.map(({target:r,enemies:o})=>Math.
max(r,o)));this.stress={top:M.top,height:n*de,most:1},this.heads={top:M.top+this.stress.height+Lt,height:n-this.stress.height,most:4*Nt(i*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(t){return M.left+(t-this.start)/this.span*(this.right-M.left)}frame({
top:t,height:e,most:s},n){let i=this.samples.filter(({phase:c},d)=>c!==this.samples[d-1]?.phase),r=i.map(({time:c,phase:d},h)=>{let m=(i[h+1]??this.samples.at(-1))?.
time??c,[v,w]=[this.x(c),this.x(m)-this.x(c)];return j("rect",{x:v,y:t,width:w,height:e,"data-kind":W[d].colour,"data-phase":d})}),o=(e<100?[0,.5,1]:[0,.25,.5,.75,
1]).flatMap(c=>{let d=t+e*(1-c);return[j("line",{x1:M.left,x2:this.right,y1:d,y2:d}),j("text",{x:M.left-7,y:d+4,"text-anchor":"end"},String(s*c))]});return[...r,
...o,j("text",{x:M.left,y:t-9,class:"title"},n)]}times(){let t=Nt(this.span*70/(this.right-M.left),[5,10,15,30,60]),e=this.heads.top+this.heads.height+18,s=[];for(let n=Math.
ceil(this.start/t)*t;n<=this.start+this.span;n+=t)s.push(j("text",{x:this.x(n),y:e,"text-anchor":"middle"},wt(n)));return s}line({top:t,height:e,most:s},n){let i=this.
samples.map(r=>[this.x(r.time),t+e*(1-r[n]/s)].map(o=>o.toFixed(1)).join());return j("polyline",{points:i.join(" "),"data-series":n})}};function bt(a,t){k(a,...new vt(
t,a.getBoundingClientRect()).shapes())}var he=1e3,Rt=1e3;function me({phase:a,time:t,playerCount:e}){return`${W[a].label} \xB7 ${wt(t)} \xB7 ${e} ${e===1?"player":"players"}`}var it=class{constructor(t){
this.api=t;let e=Object.values(W).map(({label:s,colour:n})=>p("li",{"data-kind":n},s));l("plot-keys").prepend(...e),new ResizeObserver(()=>bt(l("plot"),this.samples)).
observe(l("match")),setInterval(()=>document.hidden||void this.poll(),he)}api;rows=new E(l("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
l("matches").hidden)return;this.asking=!0;let t=this.chosen;try{let{directors:e,next:s}=await this.api.directors({limit:Rt}),n=e.find(({id:r})=>r===t)??e[0];this.
samples=n?(await this.api.directorHistory(n.id)).samples:[],this.showList(e,n),this.showMatch(n);let i=s===null?"":`Only the first ${Rt} are listed.`;g(l("match\
-note"),n?i:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===t&&(this.chosen=n?.id)}catch(e){if(!(e instanceof y))throw e}finally{
this.asking=!1}}showList(t,e){let s=n=>{this.chosen=n,this.poll()};this.rows.show(t,({id:n})=>n,({id:n})=>T(()=>s(n),p("strong",{},n),p("small")),(n,i)=>{n.dataset.
kind=W[i.phase].colour,L(n,i===e),g(n.lastElementChild,me(i))})}showMatch(t){if(l("match").hidden=!t,!t)return;let e=(s,n)=>p("li",{},p("b",{},String(n)),s);g(l(
"match-name"),t.id),k(l("match-figures"),e("Phase",W[t.phase].label),e("Stress",t.stress.toFixed(2)),e("Target",t.target),e("Living",t.enemies)),bt(l("plot"),this.
samples)}};var kt=100;function $t(a){return a.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var rt=class{constructor(t,e,s){this.atlas=t;this.town=e;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=l(
"search");list=new E(l("results"));order=new Intl.Collator;rows=[];focus(t){let e=this.rows.findIndex(s=>s.key===`npc ${t}`);(l("results").querySelectorAll("but\
ton")[e]??this.search).focus()}refresh(){let t=$t(this.search.value.trim()),e=r=>$t(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(t),s=t?[...this.
npcRows(),...this.placeRows()].filter(e):this.npcRows();this.rows=s.slice(0,kt),this.list.show(this.rows,r=>r.key,ue,fe);let n=s.length>kt?`${s.length-kt} more.\
 Search to find them.`:"",i=t?"Nobody and no place by that name.":"Nobody is in town.";g(l("results-note"),s.length===0?i:n)}npcRows(){return this.town.npcs().sort(
(e,s)=>this.order.compare(e.name,s.name)).map(e=>({key:`npc ${e.npcId}`,name:e.name,aside:e.role,detail:this.atlas().doing(e),kind:D(e),open:()=>this.on.npc(e.npcId)}))}placeRows(){
return this.atlas().world.locations.map(t=>({key:`place ${t.id}`,name:t.name,aside:t.open?.join("\u2013")??"",detail:t.description||this.atlas().mapName(t.mapId),
kind:"place",open:()=>this.on.place(t)}))}};function ue(a){let t=p("div",{},p("p",{},p("strong"),p("small")),p("p",{class:"note"}));return p("li",{},T(a.open,p(
"span",{class:"badge","aria-hidden":"true"}),t))}function fe(a,t){a.querySelector(".badge")?.setAttribute("data-kind",t.kind),g(a.querySelector(".badge"),_(t.name)),
g(a.querySelector("strong"),t.name),g(a.querySelector("small"),t.aside),g(a.querySelector(".note"),t.detail)}var ge={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",cancelled:"the call was cancelled"};function G(a){return ge[a]??`the service gave the reason "${a}"`}function Dt(a){return a.planSource===
"model"?["Planned by the model","Talk and notices can still change what is to come."]:a.planSource==="program"?["Run by a program","Its script decides what happ\
ens next."]:["The usual routine",`This day comes from the world file${a.fallbackReason?`, because ${G(a.fallbackReason)}`:""}.`]}var _t=1440;function ot(a){return Number(a.slice(0,2))*60+Number(a.slice(3))}function ye(a,t){let e=p("span",{class:"needle"});e.style.left=`${100*t/_t}%`;let s=a.
map(({kind:i,start:r,end:o,title:c})=>J(i,(ot(o)-ot(r))/_t,`${r}\u2013${o} ${c}`)),n=["0","6","12","18","24"].map(i=>p("span",{},i));return p("div",{"aria-hidde\
n":"true"},p("div",{class:"bar"},...s,e),p("div",{class:"hours"},...n))}function ve({kind:a,start:t,end:e,title:s,locationName:n},i){let r=ot(e)<=i?{class:"past"}:
ot(t)<=i?{"aria-current":"time"}:{},o=p("span",{class:"key","data-kind":a,title:a});return p("li",r,p("time",{},t),o,p("span",{},s),p("small",{},n))}function Ot(a,t,e){
let[s,n]=Dt(t),i=t.planSource!=="program";k(a,t.dailyGoal&&p("h3",{},"Today's goal"),p("p",{class:"goal"},t.dailyGoal),p("p",{class:"card"},p("strong",{},s),n),
i&&p("h3",{},"The day"),i&&ye(t.activities,e),i&&p("ol",{class:"timeline"},...t.activities.map(r=>ve(r,e))))}var at=class{constructor(t,e,s){this.api=t;this.atlas=e;this.town=s;Y(["day","talk"])}api;atlas;town;npcId;plan;shown="";open(t){this.npcId=t,this.plan=void 0,this.
shown="",l("person").hidden=t===void 0,l("overview").hidden=t!==void 0,k(l("day")),this.refresh(),l("person-name").focus(),this.loadPlan()}async loadPlan(){let t=this.
town.npc(this.npcId??"");if(t)try{let e=await this.api.plan(t.npcId);if(t.npcId!==this.npcId)return;this.plan=e,this.refresh()}catch(e){if(t.npcId!==this.npcId||
this.plan)return;k(l("day"),p("p",{class:"problem"},`No plan to show: ${y.from(e).message}.`))}}refresh(){let t=this.town.npc(this.npcId??"");if(g(l("person-doi\
ng"),t?this.atlas().doing(t):"Away from town"),!t)return;g(l("person-name"),t.name),g(l("person-role"),t.role),g(l("person-badge"),_(t.name)),l("person-badge").
dataset.kind=D(t);let e=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,e]);this.plan&&s!==this.shown&&Ot(l("day"),this.plan,e),this.shown=
s}};var we=80,be=30,ke=400;function Ht({props:a,damage:t,balls:e}){let s=({placementId:i,zone:r})=>r?`${i} \xB7 ${r}`:i,n=new Set(t.map(s));return[...a.map(i=>{let r=!n.
has(s(i));return{...i,key:s(i),state:r?"Whole":"Broken",canHit:r}}),...e.map(i=>({...i,key:s(i),label:"Ball",state:i.moving?"Rolling":"At rest",canHit:!0}))]}function jt(...a){
let[t=[],...e]=a,s=(n,i)=>p("tr",{},...i.map(r=>p(n,{},r)));return p("table",{},p("thead",{},s("th",t)),p("tbody",{},...e.map(n=>s("td",n))))}var ct=class{constructor(t,e,s,n){
this.api=t;this.map=e;this.nameOf=s;this.timeRuns=n;l("start-over").addEventListener("click",()=>{confirm("Mend everything, and put this map's markets and place\
d NPCs back as they began?")&&this.act(i=>t.startOver(i))}),setInterval(()=>document.hidden||void this.look(),we)}api;map;nameOf;timeRuns;rows=new E(l("props"));scene;isStale=!0;asking=!1;ledgerShown="";markStale(){
this.isStale=!0}async look(){let{mapId:t}=this.map,e=!!this.scene&&(this.scene.debris.length>0||this.scene.balls.some(n=>n.moving)),s=this.isStale||t!==this.scene?.
mapId||e&&this.timeRuns();if(!(this.asking||t===void 0||!s)){[this.asking,this.isStale]=[!0,!1];try{let n=this.scene=await this.api.sceneWithLayout(t);this.map.
showScene(n),l("scene").hidden||this.show(n,await this.api.economy(t))}catch(n){if(!(n instanceof y))throw n;this.scene&&(this.scene={...this.scene,mapId:t,debris:[],
balls:[]})}finally{this.asking=!1}}}async act(t){g(l("scene-problem"),""),await t(this.scene?.mapId??"").catch(e=>g(l("scene-problem"),`That did not work: ${y.from(
e).message}.`))}hit(t){let e=this.scene&&Ht(this.scene).find(o=>o.key===t);if(!e)return;let{x:s,y:n,radius:i}=e,r={radius:4,height:200};this.act(o=>this.api.drive(
o,{...r,from:[s-i-be,n],to:[s-i,n],velocity:[ke,0]}))}show(t,e){let s=Ht(t),n=s.length+Object.keys(e.markets).length===0;g(l("scene-note"),n?"Nothing on this ma\
p breaks or trades. A Dream scene adds both.":""),l("start-over").hidden=n,l("props-title").hidden=s.length===0,this.rows.show(s,({key:o})=>o,({key:o,label:c})=>p(
"li",{},p("span",{},c,p("small",{},o)),p("em"),T(()=>this.hit(o),"Hit")),(o,{state:c,canHit:d})=>{g(o.querySelector("em"),c),o.classList.toggle("broken",!d),o.querySelector(
"button")?.toggleAttribute("disabled",!d)});let i=this.ledger(t,e),r=i.map(o=>o.textContent).join();r!==this.ledgerShown&&k(l("ledger"),...i),this.ledgerShown=r}ledger({
goods:t,tasks:e},{markets:s,accounts:n}){let i=Object.values(s).flatMap(o=>{let c=o.open?o.staffed?"Open":"Unstaffed":"Closed",d=Object.entries(o.goods).map(([h,
m])=>[t[h]?.label??h,m>0?String(m):"Sold out",String(o.prices[h]??"\u2013")]);return[p("h3",{},o.label),p("p",{},`${c} \xB7 ${this.nameOf(o.npcId)} \xB7 ${o.credits}\
 credits`),jt(["Good","Stock","Price"],...d)]}),r=Object.values(n).map(({npcId:o,task:c,credits:d,satiety:h})=>{let m=c&&e[c.taskId],v=m&&"label"in m?` \xB7 ${m.
label}`:"";return[this.nameOf(o)+v,String(d),h.toFixed(0)]});return r.length===0?i:[...i,p("h3",{},"Accounts"),jt(["Who","Credits","Satiety"],...r)]}};var C="console-visitor",Wt=-1,qt=0,lt=class{constructor(t,e,s,n){this.api=t;this.town=e;this.map=s;this.reach=n;l("composer").addEventListener("submit",i=>{i.preventDefault(),
this.say(this.message.value.trim())}),l("press").addEventListener("click",()=>this.press()),addEventListener("pagehide",()=>this.map.visitor&&void this.api.leave(
C))}api;town;map;reach;message=l("message");transcripts=new Map;npcId;dialog;queue=Promise.resolve();open(t){this.enqueue(async()=>{this.map.visitor&&(this.map.
visitor=void 0,await this.api.leave(C))}),this.npcId=t,this.showDialog(void 0);let e=this.town.npc(t??"")?.name,s=p("p",{class:"note"},`You walk up to ${e} as a\
 resident. Say something, or choose Interact to do what a player's key would.`);k(l("transcript"),s,...this.transcripts.get(t??"")??[])}takeKey(t){let{dialog:e}=this;
if(!e||l("talk").hidden)return!1;if(t==="Escape")this.choose(e,Wt);else if(/^[1-9]$/.test(t)&&Number(t)<=e.choices.length)this.choose(e,Number(t));else if(t==="\
1"&&e.choices.length===0)this.choose(e,qt);else return!1;return!0}takeClosing(t){let{dialog:e}=this;!t.closed||t.targetUserId!==C||!e||t.seq<e.seq||(this.showDialog(
void 0),this.add(e.npcId,"note","The conversation was cut short."))}say(t){t!==""&&(this.message.value="",this.enqueue(async e=>{this.add(e,"said mine",t);let s=this.
add(e,"said waiting","\u2026"),n="";try{let i=await this.api.say(e,{...this.approach(e),message:t},r=>{s.textContent=n+=r,this.map.speech.say(e,n),this.scrollDown()});
Object.assign(s,{className:"said",textContent:i.text}),this.explain(i)}catch(i){throw s.hidden=!0,this.message.value||=t,i}}))}press(){this.enqueue(async t=>{let e=await this.
api.press(t,this.approach(t));if(e?.type==="npc_dialog")return this.step(e);e?this.add(t,"said",e.text):this.add(t,"note","No scripted line here. Try saying som\
ething.")})}choose(t,e){t===this.dialog&&(this.dialog=void 0,this.enqueue(async s=>{let n=t.choices[e-1];n&&this.add(s,"said mine",n.text);try{await this.step(await this.
api.choose(s,{userId:C,choice:e,entered:t.entered}))}finally{this.dialog||this.showDialog(void 0)}}))}async step(t){if(t.closed)return;t.npcId===this.npcId&&this.
showDialog(t),this.add(t.npcId,"said",t.line??"");let{credits:e,goods:s}=await this.api.account(C),n=Object.entries(s).flatMap(([i,r])=>r>0?[`${r} \xD7 ${i}`]:[]);
g(l("purse"),[`You have ${e} credits`,...n].join(" \xB7 ")),this.scrollDown()}showDialog(t){let e=l("talk").contains(document.activeElement);this.dialog=t;let s=(i,r,o)=>t&&
T(()=>this.choose(t,o),p("kbd",{},i),r),n=t?.choices.map(({text:i},r)=>s(String(r+1),i,r+1))??[];k(l("choices"),...n.length>0?[...n,s("Esc","Walk away",Wt)]:[s(
"1","Leave",qt)]),e&&(l("choices").querySelector("button")??l("press")).focus()}explain({npcId:t,emotion:e,gesture:s,fallbackReason:n}){let i=[e==="neutral"?null:
e,s].filter(Boolean).join(" \xB7 ");i&&this.add(t,"note",i),n&&this.add(t,"note",`A stock line, because ${G(n)}.`),this.scrollDown()}approach(t){let[e,s]=[this.
town.npc(t),this.town.pose(t)];if(!e||!s)throw new y("not_found","they are away from town");this.map.visitor={mapId:e.mapId,x:s.x-Math.min(40,this.reach()/2),y:s.
y};let n=l("visitor-name").value.trim()||void 0,i=l("private").checked||void 0;return{userId:C,presence:{...this.map.visitor,name:n},private:i}}enqueue(t){let e=this.
npcId??"";this.queue=this.queue.then(()=>t(e)).catch(s=>{this.add(e,"note problem",`That did not work: ${y.from(s).message}.`)})}add(t,e,s){let n=p("p",{class:e},
s);return this.transcripts.set(t,[...this.transcripts.get(t)??[],n]),t===this.npcId&&l("transcript").append(n),this.scrollDown(),n}scrollDown(){l("transcript").
scrollTop=l("transcript").scrollHeight}};var xe=[0,1,10,60,600],dt=class{constructor(t,e,s){this.api=t;this.clock=e;this.on=s;let n=T(()=>this.send({advanceMs:this.hourMs}),"+1 h");k(l("time-controls"),
...this.scales.map(({element:i})=>i),n)}api;clock;on;scales=xe.map(t=>({timeScale:t,element:T(()=>this.send({timeScale:t}),t===0?"Pause":`${t}\xD7`)}));dates=new Intl.
DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"short",timeZone:"UTC"});hourMs=0;takeStatus(t){l("time-controls").hidden=t.env!=="development"||!this.
api.options.testToken,this.hourMs=Math.round(t.dayLengthMinutes*6e4/24)}refresh(){let{date:t,time:e}=this.clock.calendar();g(l("date"),this.dates.format(Date.parse(
t))),g(l("time"),e);for(let{timeScale:s,element:n}of this.scales)L(n,s===this.clock.timeScale)}send(t){let e=s=>{this.clock.set(s.now,s),t.advanceMs&&this.on.skipped(),
this.refresh()};this.api.testTime(t).then(e,s=>this.on.failed(s))}};var Ft={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function $(a,t){return p("li",{},p("span",{},a),p("b",{},t.toLocaleString(
"en")))}function Se({plannerConfigured:a,model:t}){let e=(n,i)=>p("p",{class:"card"},p("strong",{},n),i);if(!a)return e("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${t.missingSettings.join(", ")}.`);let s=t.lastError?`The last error was: ${t.lastError}`:"No call has failed.";return e(
t.paused?"Calls to the model are paused":"A model is set up",s)}function Bt(a,t){let{tokensToday:e,dailyTokenBudget:s,tokensByPurpose:n}=t.model,i=Object.entries(
Ft).map(([m,v])=>({...v,tokens:n[m]})),r=Math.max(s,e,1),o=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=i.map(({colour:m,tokens:v,label:w})=>J(m,v/r,w)),
d=i.map(({colour:m,tokens:v,label:w})=>$(p("span",{class:"key","data-kind":m},w),v)),h=t.fallbacks.map(({purpose:m,reason:v,count:w})=>$(`${Ft[m].label}: ${G(v)}`,
w));k(a,Se(t),!t.storage.ok&&p("p",{class:"problem"},`The state file cannot be written: ${t.storage.lastError}`),p("h3",{},"Tokens today"),p("p",{class:"figure"},
p("strong",{},e.toLocaleString("en")),o),p("div",{class:"bar budget","aria-hidden":"true"},...c),p("ul",{class:"facts"},...d),p("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),p("h3",{},"Work"),p("ul",{class:"facts"},$("Days planned by the model",t.plans.model),$("Days from the routine",t.
plans.fallback),$("Plans waiting",t.pendingPlans),$("Calls",t.model.calls),$("Failed calls",t.model.failures)),h.length>0&&p("h3",{},"Fallbacks"),p("ul",{class:"\
facts"},...h))}var Pe=250,Te=3e3,pt=class{constructor(t,e,s){this.api=t;this.feed=e;let{town:n}=e,i=()=>this.atlas;this.atlas=new B(s),this.map=new nt(this.atlas,n,o=>this.choose(
o)),this.people=new rt(i,n,{npc:o=>this.choose(o),place:o=>this.map.showPlace(o)}),this.person=new at(t,i,n),this.talk=new lt(t,n,this.map,()=>this.atlas.world.
interactRadius),this.time=new dt(t,n.clock,{skipped:()=>this.map.speech.clear(),failed:o=>g(l("link"),`Time did not change: ${y.from(o).message}`)}),this.matches=
new it(t);let r=o=>n.npc(o)?.name??o;this.scene=new ct(t,this.map,r,()=>n.clock.timeScale>0),this.nameTown(),this.listenToTown(),l("back").addEventListener("cli\
ck",()=>this.choose(void 0)),addEventListener("keydown",o=>this.takeKey(o)),this.refresh(),setInterval(()=>this.refresh(),Pe),this.poll(),setInterval(()=>document.
hidden||void this.poll(),Te)}api;feed;atlas;map;people;person;talk;time;matches;scene;showTab=Y(["people","scene","usage","matches"],t=>{t==="scene"&&this.scene.
markStale(),t==="usage"&&this.poll(),t==="matches"&&this.matches.poll()});worldMayHaveChanged=!1;townHasChanged=!0;usageShown="";listenToTown(){let{feed:t,map:e}=this;
t.on("event",()=>this.townHasChanged=!0),t.on("event",({type:s,mapId:n})=>{n===e.mapId&&/^(scene_|market_|task_|npc_snapshot)/.test(s)&&this.scene.markStale()}),
t.on("npc_snapshot",()=>this.worldMayHaveChanged=!0),t.on("npc_plan_changed",({npcId:s})=>s===this.person.npcId&&void this.person.loadPlan()),t.on("npc_conversa\
tion",s=>e.speech.converse(s)),t.on("npc_dialog",s=>this.talk.takeClosing(s)),t.on("npc_spoke",s=>{(!s.private||s.targetUserId===C)&&e.speech.say(s.npcId,s.text)}),
t.on("disconnected",()=>g(l("link"),"The service is not answering. Trying again\u2026")),t.on("connected",()=>g(l("link"),""))}choose(t){let e=this.person.npcId;
this.map.choose(t),t!==e&&(this.person.open(t),this.talk.open(t),t===void 0&&e!==void 0&&this.people.focus(e))}takeKey(t){if(!(t.ctrlKey||t.metaKey||t.altKey||t.
isComposing||t.target instanceof HTMLInputElement&&t.key!=="Escape")){if(this.talk.takeKey(t.key))return t.preventDefault();(t.key==="Escape"||t.key==="/")&&this.
choose(void 0),t.key==="/"&&(t.preventDefault(),this.showTab("people"),l("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),this.townHasChanged&&
(this.townHasChanged=!1,this.people.refresh(),this.map.refreshSwitches())}async poll(){try{let t=await this.feed.sync();this.time.takeStatus(t),this.scene.markStale();
let e=JSON.stringify([t.model,t.plans,t.pendingPlans,t.fallbacks,t.storage]);e!==this.usageShown&&Bt(l("usage"),t),this.usageShown=e,await this.person.loadPlan(),
this.worldMayHaveChanged&&this.takeWorld(await this.api.world())}catch(t){if(!(t instanceof y))throw t}}takeWorld(t){this.worldMayHaveChanged=!1,JSON.stringify(
t)!==JSON.stringify(this.atlas.world)&&(this.atlas=new B(t),this.map.setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){let{name:t,language:e}=this.
atlas.world;document.title=`${t} \xB7 world-npc`,g(l("town-name"),t);for(let s of document.querySelectorAll(".town-text"))s.setAttribute("lang",e)}};function Kt(){let a=new URLSearchParams(location.hash.slice(1));if(!a.has("token"))return!1;for(let t of["token","time"])sessionStorage.setItem(t,a.get(t)??"");
return history.replaceState(null,"",location.pathname),!0}function xt(a){let t=a?.code==="forbidden"?"it is not a backend's token":a?.message;l("app").hidden=!0,
l("sign-in").hidden=!1,g(l("sign-in-problem"),t?`The console could not open: ${t}.`:""),l("token").focus()}async function Ee(a){let t=new q({url:location.origin,
token:a,testToken:sessionStorage.getItem("time")??"",fetch:(n,i)=>fetch(n,{...i,keepalive:i?.method==="DELETE"})}),e=await t.world(),s=new F(t,{retry:{maxMs:3e3}});
s.on("disconnected",({error:n,willRetry:i})=>i||xt(n)),await s.next("connected"),l("app").hidden=!1,new pt(t,s,e)}l("sign-in").addEventListener("submit",a=>{a.preventDefault(),
sessionStorage.setItem("token",l("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>Kt()&&location.reload());
Kt();var Gt=sessionStorage.getItem("token");Gt?Ee(Gt).catch(a=>xt(y.from(a))):xt();
