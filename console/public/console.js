// Made by "scripts/web bundle" from console/src. Do not edit.
var f=class o extends Error{constructor(t,s,i={}){super(s,"cause"in i?{cause:i.cause}:{});this.code=t;this.status=i.status,this.retryAfterMs=i.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(t){return t instanceof o?t:new o("network",t instanceof Error?t.message:String(t),{cause:t})}};async function pt(o){return typeof o=="string"?o:o()}function Ce(o,e){return o.code==="unauthenticated"?typeof e!="function":["forbidden","not_found","invalid_r\
equest"].includes(o.code)}function Se(o,e){let t=Number(e?.headers.get("Retry-After")),s={status:e?.status,retryAfterMs:t>0?t*1e3:void 0};try{let{error:i}=JSON.
parse(o);if(typeof i.code=="string")return new f(i.code,i.message,s)}catch{}return new f("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function dt(o){
let e={};for(let t of o.split(`
`))t.startsWith("id: ")&&(e.id=t.slice(4)),t.startsWith("data: ")&&(e.data=t.slice(6));return e}var z=class{constructor(e){this.options=e}options;async text(e){
let t="";for await(let s of this.read(e))t+=s;return t}async json(e){let t=await this.text(e);return t===""?void 0:JSON.parse(t)}async*stream(e){let t="";for await(let s of this.
read({...e,headers:{Accept:"text/event-stream"}})){let i=(t+s).split(`

`);t=i.pop()??"",yield*i.map(dt)}}async*read(e){let t=new AbortController,s=()=>t.abort(new f("closed","the call was cancelled")),i=(this.options.timeoutMs??3e4)+
(e.waitMs??0),n=a=>{let c=setTimeout(()=>t.abort(new f("timeout","the service did not answer")),i);return a.finally(()=>clearTimeout(c))};e.signal?.aborted&&s(),
e.signal?.addEventListener("abort",s);let r=!1;try{let a=await n(this.send(e,t.signal));if(!a.ok)throw Se(await n(a.text()),a);let c=a.body?.getReader(),p=new TextDecoder;
for(;c;){let{done:h,value:u}=await n(c.read());if(h)break;yield p.decode(u,{stream:!0})}r=!0}catch(a){throw f.from(t.signal.aborted?t.signal.reason:a)}finally{e.
signal?.removeEventListener("abort",s),r||s()}}async send({method:e,path:t,query:s={},body:i,headers:n},r){let a=new URL(this.options.url.replace(/\/+$/,"")+t);
for(let[p,h]of Object.entries(s))h!==void 0&&a.searchParams.set(p,String(h));let c=await pt(this.options.token??"");return(this.options.fetch??fetch)(a,{method:e,
signal:r,body:i&&JSON.stringify(i),headers:{...c&&{Authorization:`Bearer ${c}`},...i&&{"Content-Type":"application/json"},...n}})}};var ht=15e3,mt=6e5;function m(o,...e){return"/world-npcs"+String.raw(o,...e.map(encodeURIComponent))}var K=class{constructor(e){this.options=e;this.http=new z(e)}options;http;health(){
return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(m`/status`)}world(){return this.get(m`/world`)}snapshot(e){
return this.get(m`/maps/${e}/snapshot`)}npcs(e={}){return this.get(m`/npcs`,e)}npc(e){return this.get(m`/npcs/${e}`)}plan(e){return this.get(m`/npcs/${e}/plan`)}events(e={}){
return this.http.json({method:"GET",path:m`/events`,query:e,waitMs:e.wait})}async*eventStream(e,t){let s=e.after,i={method:"GET",path:m`/events`,query:e,signal:t,
waitMs:ht};for await(let{id:n,data:r}of this.http.stream(i)){if(r!==void 0&&n===void 0)throw Se(r);s=Number(n??s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(
r)}}}place(e,t){return this.put(m`/residents/${e}/presence`,t)}placeMany(e){return this.post(m`/presence`,{residents:e})}leave(e){return this.delete(m`/residents/${e}/presence`)}async say(e,t,s){
let i=m`/npcs/${e}/interact`;if(!s)return this.post(i,t);for await(let{data:n}of this.http.stream({method:"POST",path:i,body:t})){if(n===void 0)continue;let r=JSON.
parse(n);if(r.type==="npc_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.type==="npc_interaction_error")throw new f(r.code,r.message)}throw new f("net\
work","the reply was cut short")}async sayLater(e,t){await this.post(m`/npcs/${e}/interact`,{...t,wait:!1})}press(e,t={}){return this.post(m`/npcs/${e}/interact`,
t)}choose(e,t){return this.post(m`/npcs/${e}/choose`,t)}endTalk(e,t){return this.delete(m`/npcs/${e}/interact`,{userId:t})}speak(e,t){return this.post(m`/npcs/${e}/say`,
t)}async hold(e,t){await this.put(m`/npcs/${e}/hold`,t)}release(e,t){return this.delete(m`/npcs/${e}/hold`,{userId:t})}mind(e,t){return this.get(m`/npcs/${e}/mind`,
{userId:t})}setLiking(e,t){return this.patch(m`/npcs/${e}/mind`,t)}lastPrompt(e){return this.get(m`/npcs/${e}/prompt`)}flags(e){return this.get(m`/residents/${e}/flags`)}setFlags(e,t){
return this.patch(m`/residents/${e}/flags`,t)}worldFlags(){return this.get(m`/flags`)}setWorldFlags(e){return this.patch(m`/flags`,e)}exportMemory(e){return this.
get(m`/residents/${e}/memory`)}recall(e,t){return this.get(m`/residents/${e}/memory`,t)}async eraseMemory(e,t="talk"){await this.delete(m`/residents/${e}/memory`,
{scope:t})}async forget(e,t){await this.delete(m`/residents/${e}/memory`,t)}notices(){return this.get(m`/notices`)}postNotice(e){return this.post(m`/notices`,e)}liftNotice(e){
return this.delete(m`/notices/${e}`)}sendOnErrand(e,t){return this.post(m`/npcs/${e}/errands`,t)}cancelErrand(e,t){return this.delete(t?m`/npcs/${e}/errands/${t}`:
m`/npcs/${e}/errands`)}setNpcPresence(e,t){return this.put(m`/npcs/${e}/presence`,t)}reload(){return this.post(m`/reload`,{})}setClock(e){return this.post(m`/clock`,
e)}testTime(e){let t={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:m`/test-time`,body:e,headers:t,waitMs:mt})}account(e){
return this.get(m`/residents/${e}/account`)}changeAccount(e,t){return this.post(m`/residents/${e}/account`,t)}drive(e,t){return this.post(m`/maps/${e}/drive`,t)}scene(e){
return this.get(m`/maps/${e}/scene`)}sceneWithLayout(e){return this.get(m`/maps/${e}/scene`,{layout:"true"})}reset(e,t){return this.post(m`/maps/${e}/reset`,{userId:t})}startOver(e,t={}){
return this.post(m`/maps/${e}/start-over`,t)}commerce(e,t){return this.post(m`/residents/${e}/commerce`,t)}economy(e){return this.get(m`/maps/${e}/economy`)}directors(e={}){
return this.get(m`/directors`,e)}putDirector(e,t={}){return this.put(m`/directors/${e}`,t)}tickDirector(e,t){return this.post(m`/directors/${e}/tick`,t)}director(e){
return this.get(m`/directors/${e}`)}directorHistory(e){return this.get(m`/directors/${e}/history`)}deleteDirector(e){return this.delete(m`/directors/${e}`)}waveSchedules(e={}){
return this.get(m`/waves`,e)}putWaves(e,t={}){return this.put(m`/waves/${e}`,t)}tickWaves(e,t){return this.post(m`/waves/${e}/tick`,t)}waves(e){return this.get(
m`/waves/${e}`)}deleteWaves(e){return this.delete(m`/waves/${e}`)}get(e,t){return this.http.json({method:"GET",path:e,query:t})}post(e,t){return this.http.json(
{method:"POST",path:e,body:t})}put(e,t){return this.http.json({method:"PUT",path:e,body:t})}patch(e,t){return this.http.json({method:"PATCH",path:e,body:t})}delete(e,t){
return this.http.json({method:"DELETE",path:e,query:t})}};var U=class{constructor(e=()=>performance.now()){this.localMs=e}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(e=this.now()){let t=this.day.reading+(e-this.day.world)*this.day.pace,
s=new Date(t).toISOString(),i=s.slice(0,10);return{date:i,time:s.slice(11,16),minute:(t-Date.parse(i))/6e4}}sync(e,t=0){this.anchor={world:e,local:this.localMs()-
t/2}}set(e,t,s=0){this.scale=t.timeScale;let i=t.paused?0:1440/t.dayLengthMinutes;this.day={world:e,reading:Date.parse(t.date)+t.timeMs,pace:i},this.sync(e,s)}witness(e){
e>this.now()&&this.sync(e)}};var X=class{constructor(e={}){this.options=e}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.connectedAt>
5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:e=250,maxMs:t=15e3}=this.options;return Math.min(t,e*2**this.failures++)*(.5+Math.random()/2)}};var J=class{listeners=new Map;on(e,t){let s=this.listeners.get(e)??new Set;return this.listeners.set(e,s.add(t)),()=>s.delete(t)}next(e,t=()=>!0){return new Promise(
s=>{let i=this.on(e,n=>{t(n)&&(i(),s(n))})})}emit(e,t){for(let s of[...this.listeners.get(e)??[]])try{s(t)}catch(i){queueMicrotask(()=>{throw i})}}relay(e){this.
emit(e.type,e)}};function ut(o,e){let t=o.slice(1).map(([r,a],c)=>{let[p,h]=o[c]??[r,a];return{x:r,y:a,dx:r-p,dy:a-h,length:Math.hypot(r-p,a-h)}}),s=(1-e)*t.reduce((r,a)=>r+a.length,
0);for(let{x:r,y:a,dx:c,dy:p,length:h}of t.reverse()){if(h>0&&s<=h+1e-6){let u=s/h;return{x:r-c*u,y:a-p*u,progress:e,heading:Math.atan2(p,c)}}s-=h}let[i,n]=o[0]??
[0,0];return{x:i,y:n,progress:e}}function Oe(o,e){let t=o.endsAt-o.startedAt,s=t>0?Math.min(1,Math.max(0,(e-o.startedAt)/t)):1;switch(o.kind){case"walk":return ut(
o.path,s);case"transition":return{x:o.from.x,y:o.from.y,progress:s};case"perform":return{x:o.x,y:o.y,progress:s,heading:o.heading};default:return}}function _e(o){let{npcId:e,name:t,role:s,meta:i,mapId:n,version:r,dailyGoal:a,planSource:c,activeAction:p,x:h,y:u}=o;return{npc:{npcId:e,name:t,role:s,meta:i,mapId:n,
version:r,dailyGoal:a,planSource:c,activeAction:p},x:h,y:u,ended:!1}}var N=class{constructor(e=new U){this.clock=e}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(e){return(e===void 0?this.mapIds():[e]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],i=>i.npc))}npc(e){return this.find(e)?.npc}pose(e,t=this.
clock.now()){let s=this.find(e);if(s)return(s.ended?void 0:Oe(s.npc.activeAction,t))??{x:s.x,y:s.y,progress:1}}reset(e){let t=new Map(e.npcs.map(s=>[s.npcId,_e(
s)]));this.maps.set(e.mapId,{seq:e.seq,entries:t}),this.clock.set(e.at,e)}forget(e){this.maps.delete(e)}apply(e){let t=this.maps.get(e.mapId);if(e.type==="npc_s\
napshot"&&(!t||e.seq>=t.seq))return this.reset(e),!0;if(!t||e.seq<=t.seq)return!1;t.seq=e.seq,this.clock.witness(e.at),e.type==="npc_entered"&&t.entries.set(e.npcId,
_e(e.npc)),e.type==="npc_left"&&t.entries.delete(e.npcId);let s="npcId"in e?t.entries.get(e.npcId):void 0;return s&&(e.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:e.dailyGoal,planSource:e.planSource}:e.type==="npc_action_started"&&e.version>s.npc.version?(s.npc={...s.npc,version:e.version,activeAction:e.action},
s.ended=!1):e.type==="npc_action_completed"&&e.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:e.x,y:e.y,ended:!0})),!0}find(e){
let t;for(let{entries:s}of this.maps.values()){let i=s.get(e);i&&(!t||i.npc.version>t.npc.version)&&(t=i)}return t}};var ft=3e4,q=class extends J{constructor(t,s={}){super();this.api=t;this.options=s;this.town=s.town??new N,this.cursor=s.after,this.backoff=new X(s.retry),this.
follow()}api;options;town;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;hasGap=!1;close(){this.stop.abort(),clearTimeout(this.timer)}async sync(){
let t=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-t),s}async follow(){let t=new f("network","the event stre\
am ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(n){t=f.from(n)}if(clearTimeout(this.timer),this.stop.signal.aborted)return;
let s=!Ce(t,this.api.options.token),i=Math.max(this.backoff.nextMs(),t.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{this.follow()},i)),t.code==="cursor_expir\
ed"?(this.hasGap=this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:t,willRetry:s})}async takeSnapshots(){let{mapId:t}=this.
options,s=t===void 0?(await this.api.world()).maps.map(r=>r.id):[t],i=[];for(let r of s)i.push(await this.api.snapshot(r));let n=i[0]?.seq??0;if(this.hasGap&&await this.
deliverKept(n),!this.stop.signal.aborted){for(let r of this.town.mapIds())this.town.forget(r);for(let r of i)this.town.reset(r);(this.hasGap||this.cursor===void 0)&&
(this.cursor=n),this.hasGap=this.needsSnapshots=!1;for(let r of i)this.deliver(r)}}async deliverKept(t){let s=a=>this.api.events({kept:!0,after:a,mapId:this.options.
mapId}),i=this.cursor!==void 0&&this.cursor<=t?this.cursor:0,{events:n,next:r}=await s(i).catch(a=>{if(f.from(a).code==="cursor_expired")return s(0);throw a});for(;n.
length>0;{events:n,next:r}=await s(r))for(let a of n){if(a.seq>t||this.stop.signal.aborted)return;a.seq<=i||(this.cursor=a.seq,this.deliver(a))}}async stream(){
let t={after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:i,event:n}of this.api.eventStream(t,this.stop.signal)){if(this.stop.signal.aborted)
return;s||(s=!0,this.backoff.connected(),this.syncAfter(ft),this.emit("connected",void 0)),this.cursor=i,n&&(this.town.apply(n),this.deliver(n))}}syncAfter(t){this.
timer=setTimeout(()=>{this.syncAfter(t),this.sync().catch(()=>{})},t)}deliver(t){this.stop.signal.aborted||(this.emit("event",t),this.relay(t))}};var G=class{constructor(e){this.world=e;for(let t of e.maps)for(let{id:s,x:i,y:n}of t.nodes)this.nodes.set(s,{mapId:t.id,x:i,y:n});this.places=new Map(e.locations.
map(t=>[t.id,t]))}world;nodes=new Map;places;mapName(e){return this.world.maps.find(t=>t.id===e)?.name||e}placeName(e){return this.places.get(e)?.name??e}spots(e){
return e.nodes.flatMap(t=>{let s=this.nodes.get(t);return s?[[s.x,s.y]]:[]})}doing({activeAction:e,mapId:t}){if(e.kind==="transition")return`Going through to ${this.
mapName(e.to.mapId)}`;let s=e.errandId?" (an errand)":"";if(e.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(t)}`;let i=this.places.get(e.locationId??"")?.
name??this.mapName(t);return`${e.title||"Standing"}${s} \xB7 ${i}`}},Pe=["work","eat","social","leisure","rest","sleep","talk","walk"];function D({activeAction:o}){
return o.kind==="perform"&&Pe.includes(o.activityKind)?o.activityKind:"walk"}function W(o){return/[\p{L}\p{N}]/u.exec(o)?.[0].toUpperCase()??"\u2022"}function l(o){let e=document.getElementById(o);if(!e)throw new Error(`the page has no #${o}`);return e}function d(o,e={},...t){let s=document.createElement(o);for(let[
i,n]of Object.entries(e))s.setAttribute(i,n);return v(s,...t),s}function v(o,...e){o.replaceChildren(...e.filter(t=>!!t))}function T(o,...e){let t=d("button",{type:"\
button"},...e);return t.addEventListener("click",o),t}function g(o,e){o&&o.textContent!==e&&(o.textContent=e)}function $(o,e){o.setAttribute("aria-pressed",String(
e))}function Y(o,e,t){let s=d("span",{"data-kind":o,title:t});return s.style.width=`${e*100}%`,s}function Q(o,e){let t=s=>{for(let i of o)l(i).hidden=i!==s,$(l(
`show-${i}`),i===s);e?.(s)};for(let s of o)l(`show-${s}`).addEventListener("click",()=>t(s));return t}var M=class{constructor(e){this.parent=e}parent;children=new Map;show(e,t,s,i){
let n=new Set(e.map(t));for(let[r,a]of this.children)!n.has(r)&&this.children.delete(r)&&a.remove();e.forEach((r,a)=>{let c=this.children.get(t(r))??s(r);this.children.
set(t(r),c);let p=this.parent.children[a]??null;p!==c&&this.parent.insertBefore(c,p),i(c,r)})}};function O(o){let[e,t]=o[0]??[0,0],s={left:e,top:t,right:e,bottom:t};for(let[i,n]of o)s.left=Math.min(s.left,i),s.right=Math.max(s.right,i),s.top=Math.min(s.top,
n),s.bottom=Math.max(s.bottom,n);return s}var C=class{taken=[];reserve(e,t,s,i){this.taken.push({left:e-s/2,right:e+s/2,top:t,bottom:t+i})}take(e,t,s,i){let n=this.
taken.every(r=>r.right<=e-s/2||r.left>=e+s/2||r.bottom<=t||r.top>=t+i);return n&&this.reserve(e,t,s,i),n}},gt=4,yt=1.3,De=36,wt=5,Z=class{constructor(e,t){this.
element=e;this.on=t;new ResizeObserver(()=>{[this.width,this.height]=[e.clientWidth,e.clientHeight],this.fitted&&this.fit(),this.version++}).observe(e),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=O([]);fittedScale=1;fitted=!0;toScreen(e,t){return[(e-this.x)*this.scale+this.width/
2,(t-this.y)*this.scale+this.height/2]}shows([e,t],s){return e>-s&&t>-s&&e<this.width+s&&t<this.height+s}fit(){let{left:e,top:t,right:s,bottom:i}=this.bounds,n=Math.
min(60,this.width/20,this.height/12),r=(this.width-1.5*n)/(s-e+1),a=(this.height-De-2*n)/(i-t+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,a,yt)),this.
lookAt((e+s)/2,(t+i)/2-De/2/this.scale),this.fitted=!0}lookAt(e,t,s=0){[this.x,this.y]=[e,t],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(e,t=this.
width/2,s=this.height/2){let i=this.scale;this.scale=Math.min(gt,Math.max(this.fittedScale/2,i*e));let n=1/i-1/this.scale;this.lookAt(this.x+(t-this.width/2)*n,
this.y+(s-this.height/2)*n)}pan(e,t){this.lookAt(this.x-e/this.scale,this.y-t/this.scale),this.on.pan()}within(e){let{left:t,top:s}=this.element.getBoundingClientRect();
return[e.clientX-t,e.clientY-s]}listenToPointers(){let e=new Map,t=!1;this.element.addEventListener("pointerdown",i=>{this.element.setPointerCapture(i.pointerId),
t=e.set(i.pointerId,this.within(i)).size>1}),this.element.addEventListener("pointermove",i=>{let[n,r]=[e.get(i.pointerId),this.within(i)],a=(p,h)=>Math.hypot(p[0]-
h[0],p[1]-h[1]);if(!n||!(t||=a(n,r)>wt))return;let c=[...e].find(([p])=>p!==i.pointerId)?.[1];c?this.zoom(a(r,c)/(a(n,c)||1),...c):this.pan(r[0]-n[0],r[1]-n[1]),
e.set(i.pointerId,r)}),this.element.addEventListener("pointerup",i=>{e.delete(i.pointerId)&&!t&&this.on.tap(...this.within(i))}),this.element.addEventListener("\
pointercancel",i=>e.delete(i.pointerId));let s=i=>{i.preventDefault(),this.zoom(Math.exp(-i.deltaY*(i.deltaMode?.05:i.ctrlKey?.01:.002)),...this.within(i))};this.
element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let e={ArrowLeft:()=>this.pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.
pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(.7142857142857143),0:()=>this.fit()};this.element.addEventListener("keydown",t=>{let s=e[t.
key];!s||t.ctrlKey||t.metaKey||t.altKey||(t.preventDefault(),s())})}};var ee="Inter, system-ui, sans-serif";function Ee(){let o=getComputedStyle(document.documentElement),e=new Map;return t=>(e.has(t)||e.set(t,o.getPropertyValue(`\
--${t}`)),e.get(t)??"")}function H(o,e){let t=o.getContext("2d");if(!t)throw new Error("this browser cannot draw on a canvas");let[s,i]=[Math.round(e.width*devicePixelRatio),
Math.round(e.height*devicePixelRatio)];return(o.width!==s||o.height!==i)&&Object.assign(o,{width:s,height:i}),t.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),t.clearRect(0,0,e.width,e.height),Object.assign(t,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function I(o,e=new Path2D){return o.
forEach(([t,s],i)=>i===0?e.moveTo(t,s):e.lineTo(t,s)),e}function E([o,e],t,s=new Path2D){return s.moveTo(o+t,e),s.arc(o,e,t,0,2*Math.PI),s}function x(o,e,t,s){Object.
assign(o,{strokeStyle:t,lineWidth:s}).stroke(e)}function S(o,e,t){Object.assign(o,{fillStyle:t}).fill(e)}var vt=150,bt=6,kt=8,te=class{canvas=l("figures");captions=new M(l("tags"));sizes=new WeakMap;draw(e,t,s,i){let n=H(this.canvas,s),r=e.length>vt,a=r?3.5:Math.min(
15,Math.max(5.5,17*s.scale)),c=e.filter(y=>y.chosen),p=e.filter(y=>!y.chosen);for(let{npc:y,at:k}of c){let R=y.activeAction.kind==="walk"?y.activeAction.path:[];
n.setLineDash([.1,7]),x(n,I(R.map(ke=>s.toScreen(...ke))),i("accent"),3),n.setLineDash([]),x(n,E(k,a+4.5),i("ink"),1.5)}if(t){let y=E(s.toScreen(t.x,t.y),a*.6);
S(n,y,i("paper")),x(n,y,i("accent"),3)}n.font=`600 ${Math.round(a*1.05)}px ${ee}`;for(let{npc:y,pose:k,at:R}of[...p,...c])n.globalAlpha=y.activeAction.kind==="t\
ransition"?1-k.progress*.8:1,r||S(n,E(R,a+1.75),i("paper")),S(n,E(R,a),i(D(y))),n.fillStyle=i("paper"),a>=7&&n.fillText(W(y.name),R[0],R[1]+.5);n.globalAlpha=1;
let h=[...c,...p].filter(y=>y.says).slice(0,kt),u=r||a<6&&e.length>bt?c:[...c,...p],w=new C;if(!r)for(let{at:y}of e)w.reserve(y[0],y[1]-a,2*a,2*a);let b=new C;this.
captions.show([...u.map(y=>({figure:y,kind:"tag",text:y.npc.name})),...h.map(y=>({figure:y,kind:"bubble",text:y.says??""}))],({figure:y,kind:k})=>`${k} ${y.npc.
npcId}`,({figure:y,kind:k})=>d("div",{class:k,"data-npc":y.npc.npcId}),(y,k)=>this.place(y,k,a,s,k.kind==="tag"?w:b))}place(e,{figure:t,kind:s,text:i},n,r,a){let{
width:c,height:p}=this.measure(e,i),[h,u]=t.at,w;if(s==="bubble")h=Math.min(r.width-c/2-4,Math.max(c/2+4,h)),u=Math.max(p+4,u-n-11),e.style.setProperty("--tail",
`${t.at[0]-h}px`),w=a.take(h,u-p,c,p);else{e.classList.toggle("chosen",t.chosen);let b=n+(t.chosen?8:4),k=[[h,u+b],[h+b+c/2,u-p/2],[h-b-c/2,u-p/2]].find(([R,ke])=>a.
take(R,ke,c+2,p));[h,u]=k??[h,u+b],!k&&t.chosen&&a.reserve(h,u,c,p),w=k!==void 0||t.chosen}e.style.visibility=w?"":"hidden",e.style.transform=`translate(${Math.
round(h)}px, ${Math.round(u)}px)`}measure(e,t){let s=this.sizes.get(e);return s?.text!==t&&(g(e,t),s={text:t,width:e.offsetWidth,height:e.offsetHeight},this.sizes.
set(e,s)),s}};var j=20,St=.4,We=18,Pt=1e3,Et=40,xt=120,se=class{constructor(e,t,s,i){this.canvas=e;this.map=s;this.colour=i;let n=s.obstacles.map(r=>r.polygon);this.points=[...s.
nodes.map(({x:r,y:a})=>[r,a]),...n.flat()],this.blocks=n.map(r=>I([...r,...r.slice(0,1)])),this.traceLanes(t),this.findDoors(t),this.tracePlaces(t)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(e,t){let{x:s,y:i,scale:n,version:r}=e;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:t});let a=`${e.
width} ${e.height}`;if(this.isMesh&&this.drawn?.size===a&&t-this.moved.at<xt){let p=n/this.drawn.scale,[h,u]=e.toScreen(this.drawn.x,this.drawn.y),[w,b]=[h-p*e.
width/2,u-p*e.height/2];this.canvas.style.transform=`translate(${w}px, ${b}px) scale(${p})`;return}this.canvas.style.transform="",this.drawn={x:s,y:i,scale:n,version:r,
size:a};let c=H(this.canvas,e);this.drawShapes(c,e),this.drawLabels(c,e)}get isMesh(){return this.map.edges.length>=Pt}traceLanes({world:e,nodes:t}){let s=new Set(
e.locations.flatMap(n=>n.nodes)),i=new Map;for(let n of this.map.edges.flat())i.set(n,(i.get(n)??0)+1);for(let n of this.map.edges){let r=this.isMesh||n.some(c=>s.
has(c)&&i.get(c)===1),a=n.flatMap(c=>t.get(c)??[]).map(({x:c,y:p})=>[c,p]);I(a,r?this.footpaths:this.lanes)}}findDoors(e){for(let{from:t,to:s}of e.world.portals.
flatMap(i=>[i,{from:i.to,to:i.from}])){let[i,n]=[e.nodes.get(t),e.nodes.get(s)];i?.mapId!==this.map.id||!n||(this.doors.push({at:[i.x,i.y],toMapId:n.mapId}),this.
labels.push({text:e.mapName(n.mapId),box:O([[i.x,i.y]]),kind:"door"}))}}tracePlaces(e){for(let t of e.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=e.
spots(t),i=O(s),[n,r]=[i.right-i.left+2*j,i.bottom-i.top+2*j];this.places.roundRect(i.left-j,i.top-j,n,r,j/2);for(let a of s)E(a,5,this.spots);this.labels.push(
{text:t.name,box:i,kind:t.tags.includes("private")?"private":"public"})}this.labels.sort((t,s)=>+(t.kind==="private")-+(s.kind==="private"))}drawShapes(e,t){let s=1/
t.scale;e.save(),e.translate(...t.toScreen(0,0)),e.scale(t.scale,t.scale),e.globalAlpha=.22,S(e,this.places,this.colour("place")),e.globalAlpha=1;for(let i of this.
blocks)x(e,i,this.colour("block-edge"),2*s);for(let i of this.blocks)S(e,i,this.colour("block"));x(e,this.lanes,this.colour("lane-edge"),We+2*s),x(e,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),x(e,this.lanes,this.colour("lane"),We),S(e,this.spots,this.colour("lane")),e.restore();
for(let i of this.doors){let[n,r]=t.toScreen(...i.at),a=I([[n+5,r+6],[n-5,r+6]]);a.arc(n,r-2,5,Math.PI,0),a.closePath(),x(e,a,this.colour("paper"),4),S(e,a,this.
colour("accent"))}}drawLabels(e,t){let s=new C;e.lineWidth=3;let i=t.scale<St;for(let{text:n,box:r,kind:a}of this.labels){let[c,p]=t.toScreen((r.left+r.right)/2,
r.top);if(!t.shows([c,p],100)||i&&a==="private")continue;let h=/\p{Script=Han}/u.test(n)?"":"italic";e.font=a==="door"?`600 11px ${ee}`:`${h} ${i?12:14}px ${this.
colour("serif")}`;let{width:u}=e.measureText(n),w=9+(a==="door"?8:Math.max(7,j*t.scale)),y=[0,6,12,18,24,30,36].map(k=>p-w-k).find(k=>this.isClear(e,t,c,k,u))??
p-w;s.take(c,y-10,u+12,20)&&(e.fillStyle=this.colour(a==="door"?"accent":"place-ink"),e.strokeStyle=this.colour(this.isBlocked(e,t,c,y)?"block":"ground"),e.strokeText(
n,c,y),e.fillText(n,c,y))}}isClear(e,t,s,i,n){let r=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(c=>this.isBlocked(e,t,s+c*n,i+a)));return new Set(r).size===1}isBlocked(e,t,s,i){
if(this.blocks.length>Et)return!1;let[n,r]=t.toScreen(0,0),a=devicePixelRatio/t.scale;return this.blocks.some(c=>e.isPointInPath(c,(s-n)*a,(i-r)*a))}};var xe=.5;function Tt({x:o,y:e,z:t,axes:s,size:i},n){let r=s.map(([p,h,u],w)=>{let b=(i[w]??0)*n/2;return[p*b,(h-u*xe)*b]}),a=p=>r.reduce(([h,u],[w,b],y)=>{let k=p[y]??
0;return[h+k*w,u+k*b]},[o,e-t*xe]),c=[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]];return[0,1,2].flatMap(p=>[-1,1].map(h=>c.map(u=>a([...u.slice(0,p),h,...u.slice(p)]))))}
function He(o,e,t,s){let i=H(o,t);if(!e)return;let n=1/t.scale;i.save(),i.translate(...t.toScreen(0,0)),i.scale(t.scale,t.scale),i.setLineDash([3*n,4*n]);for(let{
x:r,y:a,radius:c,open:p,staffed:h}of Object.values(e.markets))x(i,E([r,a],c),s(p&&h?"eat":"soft"),1.2*n);i.setLineDash([]);for(let{x:r,y:a,radius:c}of e.props)S(
i,E([r,a],Math.max(c,3*n)),s("rest"));for(let{x:r,y:a,radius:c}of e.damage){let p=Math.max(c,3*n),h=p/2;S(i,E([r,a],p+n),s("ground"));let u=I([[r-h,a-h],[r+h,a+
h]],I([[r-h,a+h],[r+h,a-h]]));x(i,E([r,a],p,u),s("alarm"),1.5*n)}for(let r of e.debris){let a=Tt(r,r.scale).map(c=>I(c));for(let c of a)x(i,c,s("place-ink"),1.5*
n);for(let c of a)S(i,c,s("place"))}for(let{x:r,y:a,z:c,radius:p}of e.balls)S(i,E([r,a],p),s("lane-edge")),S(i,E([r,a-c*xe],p),s("eat"));i.restore()}function je(o){return Math.min(9e3,3e3+50*o.length)}var ie=class{lines=new Map;say(e,t){let s=performance.now();this.lines.set(e,[{text:t,from:s,until:s+je(t)}])}converse({
npcIds:e,lines:t}){let s=performance.now();for(let i of e)this.lines.set(i,[]);t.forEach(({npcId:i,text:n,delayMs:r},a)=>{let c=s+(t[a+1]?.delayMs??r+je(n));this.
lines.get(i)?.push({text:n,from:s+r,until:c})})}clear(){this.lines.clear()}current(){let e=performance.now(),t=new Map;for(let[s,i]of this.lines){let n=i.find(({
until:a})=>a>e);if(n||this.lines.delete(s),!n||n.from>e)continue;let r=[...n.text];t.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return t}};var Mt=20,Fe=.4,ne=class{constructor(e,t,s){this.atlas=e;this.town=t;this.onChoose=s;let i=l("map");this.camera=new Z(i,{tap:(a,c)=>this.tap([a,c]),pan:()=>this.
following=!1}),i.addEventListener("pointermove",a=>{i.classList.toggle("over-person",!!Te(this.figures,this.camera.within(a)))}),l("zoom-in").addEventListener("\
click",()=>this.camera.zoom(1.5)),l("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),l("zoom-fit").addEventListener("click",()=>this.camera.fit()),
v(l("legend"),...Pe.map(a=>d("li",{"data-kind":a},a))),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=Ee(),this.setAtlas(
this.atlas)}),new ResizeObserver(()=>this.revealSwitch()).observe(l("maps"));let n=[...e.world.maps].sort((a,c)=>t.npcs(c.id).length-t.npcs(a.id).length)[0];this.
show(n?.id);let r=a=>{requestAnimationFrame(r),this.draw(a)};requestAnimationFrame(r)}atlas;town;onChoose;speech=new ie;visitor;camera;layer=new te;switches=new M(
l("maps"));colour=Ee();ground;figures=[];chosenId;following=!1;lastDrawn="";scene;sceneDrawn=-1;get mapId(){return this.ground?.map.id}showScene(e){this.scene=e,
this.sceneDrawn=-1}setAtlas(e){this.atlas=e,this.show(this.ground?.map.id)}choose(e){this.chosenId=e,this.following=!0;let[t,s]=[this.town.npc(e??""),this.town.
pose(e??"")];!t||!s||(t.mapId!==this.ground?.map.id&&this.show(t.mapId),this.camera.scale<Fe&&this.camera.lookAt(s.x,s.y,1.5*Fe))}showPlace(e){this.visit(e.mapId);
let{left:t,top:s,right:i,bottom:n}=O(this.atlas.spots(e));this.camera.lookAt((t+i)/2,(s+n)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,e=>`${e.
id} ${e.name}`,e=>T(()=>this.visit(e.id),this.atlas.mapName(e.id),d("span",{title:"People here"})),(e,t)=>{$(e,t.id===this.ground?.map.id),g(e.lastElementChild,
String(this.town.npcs(t.id).length))})}visit(e){this.following=!1,this.show(e)}show(e){let{maps:t}=this.atlas.world,s=t.find(({id:r})=>r===e)??t[0];if(!s)return;
let i=s.id!==this.ground?.map.id;this.ground=new se(l("ground"),this.atlas,s,this.colour);let n=this.town.npcs(s.id).flatMap(r=>this.town.pose(r.npcId)??[]);this.
camera.bounds=O([...this.ground.points,...n.map(({x:r,y:a})=>[r,a])]),i&&this.camera.fit(),this.lastDrawn="",this.sceneDrawn=-1,this.refreshSwitches(),this.revealSwitch()}revealSwitch(){
let e=l("maps"),t=e.querySelector("[aria-pressed=true]");if(!t)return;let s=e.clientWidth-t.offsetWidth,i=t.offsetLeft-e.scrollLeft;(i<0||i>s)&&(e.scrollLeft=t.
offsetLeft-s/2)}tap(e){let t=Te(this.figures,e);if(t)return this.onChoose(t.npc.npcId);let s=(this.ground?.doors??[]).map(n=>({...n,at:this.camera.toScreen(...n.
at)})),i=Te(s,e);i&&this.visit(i.toMapId)}follow(){let[e,t]=[this.town.npc(this.chosenId??""),this.town.pose(this.chosenId??"")];!e||!t||(e.mapId!==this.ground?.
map.id&&this.show(e.mapId),this.camera.shows(this.camera.toScreen(t.x,t.y),-24)||this.camera.lookAt(t.x,t.y))}draw(e){this.following&&this.follow();let{camera:t,
ground:s,town:i}=this;if(!s||t.width===0)return;s.update(t,e),this.sceneDrawn!==t.version&&He(l("prop-layer"),this.scene?.mapId===s.map.id?this.scene:void 0,t,this.
colour),this.sceneDrawn=t.version;let[n,r]=[i.clock.now(),this.speech.current()];this.figures=i.npcs(s.map.id).flatMap(p=>{let h=i.pose(p.npcId,n),u=h&&t.toScreen(
h.x,h.y);return!u||!t.shows(u,10)?[]:[{npc:p,pose:h,at:u,chosen:p.npcId===this.chosenId,says:r.get(p.npcId)}]});let a=this.figures.map(({npc:p,pose:h})=>p.version+
(p.activeAction.kind==="perform"?"":`:${h.progress}`)),c=JSON.stringify([t.version,this.chosenId,this.visitor,[...r],a]);c!==this.lastDrawn&&(this.lastDrawn=c,this.
layer.draw(this.figures,this.visitor?.mapId===s.map.id?this.visitor:void 0,t,this.colour))}};function Te(o,[e,t]){let s=({at:i})=>Math.hypot(i[0]-e,i[1]-t);return o.
filter(i=>s(i)<Mt).sort((i,n)=>s(i)-s(n))[0]}var B={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisure"}},
A={left:40,right:14,top:26,bottom:26},Be=40,At=.38,It=30;function F(o,e,t=""){let s=document.createElementNS("http://www.w3.org/2000/svg",o);for(let[i,n]of Object.
entries(e))s.setAttribute(i,String(n));return s.textContent=t,s}function Ae(o){return`${Math.floor(o/60)}:${String(Math.floor(o%60)).padStart(2,"0")}`}function Ke(o,e){
let t=Math.max(...e);return e.find(s=>s>=o)??Math.ceil(o/t)*t}var Me=class{constructor(e,{width:t,height:s}){this.samples=e;this.start=e[0]?.time??0,this.span=Math.
max((e.at(-1)?.time??0)-this.start,It),this.right=Math.max(t-A.right,A.left+1);let i=Math.max(s-A.top-A.bottom-Be,0),n=Math.max(1,...e.map(({target:r,enemies:a})=>Math.
max(r,a)));this.stress={top:A.top,height:i*At,most:1},this.heads={top:A.top+this.stress.height+Be,height:i-this.stress.height,most:4*Ke(n*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(e){return A.left+(e-this.start)/this.span*(this.right-A.left)}frame({
top:e,height:t,most:s},i){let n=this.samples.filter(({phase:c},p)=>c!==this.samples[p-1]?.phase),r=n.map(({time:c,phase:p},h)=>{let u=(n[h+1]??this.samples.at(-1))?.
time??c,[w,b]=[this.x(c),this.x(u)-this.x(c)];return F("rect",{x:w,y:e,width:b,height:t,"data-kind":B[p].colour,"data-phase":p})}),a=(t<100?[0,.5,1]:[0,.25,.5,.75,
1]).flatMap(c=>{let p=e+t*(1-c);return[F("line",{x1:A.left,x2:this.right,y1:p,y2:p}),F("text",{x:A.left-7,y:p+4,"text-anchor":"end"},String(s*c))]});return[...r,
...a,F("text",{x:A.left,y:e-9,class:"title"},i)]}times(){let e=Ke(this.span*70/(this.right-A.left),[5,10,15,30,60]),t=this.heads.top+this.heads.height+18,s=[];for(let i=Math.
ceil(this.start/e)*e;i<=this.start+this.span;i+=e)s.push(F("text",{x:this.x(i),y:t,"text-anchor":"middle"},Ae(i)));return s}line({top:e,height:t,most:s},i){let n=this.
samples.map(r=>[this.x(r.time),e+t*(1-r[i]/s)].map(a=>a.toFixed(1)).join());return F("polyline",{points:n.join(" "),"data-series":i})}};function Ie(o,e){v(o,...new Me(
e,o.getBoundingClientRect()).shapes())}var Lt=1e3,qe=1e3;function Rt({phase:o,time:e,playerCount:t}){return`${B[o].label} \xB7 ${Ae(e)} \xB7 ${t} ${t===1?"player":"players"}`}var re=class{constructor(e){
this.api=e;let t=Object.values(B).map(({label:s,colour:i})=>d("li",{"data-kind":i},s));l("plot-keys").prepend(...t),new ResizeObserver(()=>Ie(l("plot"),this.samples)).
observe(l("match")),setInterval(()=>document.hidden||void this.poll(),Lt)}api;rows=new M(l("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
l("matches").hidden)return;this.asking=!0;let e=this.chosen;try{let{directors:t,next:s}=await this.api.directors({limit:qe}),i=t.find(({id:r})=>r===e)??t[0];this.
samples=i?(await this.api.directorHistory(i.id)).samples:[],this.showList(t,i),this.showMatch(i);let n=s===null?"":`Only the first ${qe} are listed.`;g(l("match\
-note"),i?n:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===e&&(this.chosen=i?.id)}catch(t){if(!(t instanceof f))throw t}finally{
this.asking=!1}}showList(e,t){let s=i=>{this.chosen=i,this.poll()};this.rows.show(e,({id:i})=>i,({id:i})=>T(()=>s(i),d("strong",{},i),d("small")),(i,n)=>{i.dataset.
kind=B[n.phase].colour,$(i,n===t),g(i.lastElementChild,Rt(n))})}showMatch(e){if(l("match").hidden=!e,!e)return;let t=(s,i)=>d("li",{},d("b",{},String(i)),s);g(l(
"match-name"),e.id),v(l("match-figures"),t("Phase",B[e.phase].label),t("Stress",e.stress.toFixed(2)),t("Target",e.target),t("Living",e.enemies)),Ie(l("plot"),this.
samples)}};var Le=100;function Ge(o){return o.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var oe=class{constructor(e,t,s){this.atlas=e;this.town=t;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",i=>{i.key==="Enter"&&!i.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=l(
"search");list=new M(l("results"));order=new Intl.Collator;rows=[];focus(e){let t=this.rows.findIndex(s=>s.key===`npc ${e}`);(l("results").querySelectorAll("but\
ton")[t]??this.search).focus()}refresh(){let e=Ge(this.search.value.trim()),t=r=>Ge(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(e),s=e?[...this.
npcRows(),...this.placeRows()].filter(t):this.npcRows();this.rows=s.slice(0,Le),this.list.show(this.rows,r=>r.key,Nt,$t);let i=s.length>Le?`${s.length-Le} more.\
 Search to find them.`:"",n=e?"Nobody and no place by that name.":"Nobody is in town.";g(l("results-note"),s.length===0?n:i)}npcRows(){return this.town.npcs().sort(
(t,s)=>this.order.compare(t.name,s.name)).map(t=>({key:`npc ${t.npcId}`,name:t.name,aside:t.role,detail:this.atlas().doing(t),kind:D(t),open:()=>this.on.npc(t.npcId)}))}placeRows(){
return this.atlas().world.locations.map(e=>({key:`place ${e.id}`,name:e.name,aside:e.open?.join("\u2013")??"",detail:e.description||this.atlas().mapName(e.mapId),
kind:"place",open:()=>this.on.place(e)}))}};function Nt(o){let e=d("div",{},d("p",{},d("strong"),d("small")),d("p",{class:"note"}));return d("li",{},T(o.open,d(
"span",{class:"badge","aria-hidden":"true"}),e))}function $t(o,e){o.querySelector(".badge")?.setAttribute("data-kind",e.kind),g(o.querySelector(".badge"),W(e.name)),
g(o.querySelector("strong"),e.name),g(o.querySelector("small"),e.aside),g(o.querySelector(".note"),e.detail)}var Ct={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",moderated:"moderation flagged it, or could not judge it",act_refused:"the model twice chose an act that could not be done",cancelled:"\
the call was cancelled"};function V(o){return Ct[o]??`the service gave the reason "${o}"`}function Ve(o){return o.planSource==="model"?["Planned by the model","\
Talk and notices can still change what is to come."]:o.planSource==="program"?["Run by a program","Its script decides what happens next."]:["The usual routine",
`This day comes from the world file${o.fallbackReason?`, because ${V(o.fallbackReason)}`:""}.`]}var ze=1440;function ae(o){return Number(o.slice(0,2))*60+Number(o.slice(3))}function Ot(o,e){let t=d("span",{class:"needle"});t.style.left=`${100*e/ze}%`;let s=o.
map(({kind:n,start:r,end:a,title:c})=>Y(n,(ae(a)-ae(r))/ze,`${r}\u2013${a} ${c}`)),i=["0","6","12","18","24"].map(n=>d("span",{},n));return d("div",{"aria-hidde\
n":"true"},d("div",{class:"bar"},...s,t),d("div",{class:"hours"},...i))}function _t({kind:o,start:e,end:t,title:s,locationName:i},n){let r=ae(t)<=n?{class:"past"}:
ae(e)<=n?{"aria-current":"time"}:{},a=d("span",{class:"key","data-kind":o,title:o});return d("li",r,d("time",{},e),a,d("span",{},s),d("small",{},i))}function Ue(o,e,t){
let[s,i]=Ve(e),n=e.planSource!=="program";v(o,e.dailyGoal&&d("h3",{},"Today's goal"),d("p",{class:"goal"},e.dailyGoal),d("p",{class:"card"},d("strong",{},s),i),
n&&d("h3",{},"The day"),n&&Ot(e.activities,t),n&&d("ol",{class:"timeline"},...e.activities.map(r=>_t(r,t))))}var P="console-visitor",Dt=1100,Wt=4,Ht=5e3,Xe=o=>new Promise(e=>setTimeout(()=>e(void 0),o)),ce=class{constructor(e,t,s,i){this.api=e;this.town=t;this.map=s;this.
reach=i;this.name.value=sessionStorage.getItem("name")??this.name.value,this.name.addEventListener("input",()=>sessionStorage.setItem("name",this.name.value)),this.
privacy.checked=(sessionStorage.getItem("private")??localStorage.getItem("private"))==="true",sessionStorage.setItem("private",String(this.privacy.checked)),this.
privacy.addEventListener("change",()=>{for(let n of[sessionStorage,localStorage])n.setItem("private",String(this.privacy.checked))}),addEventListener("pagehide",
()=>this.map.visitor&&void e.leave(P))}api;town;map;reach;name=l("visitor-name");privacy=l("private");turn=Promise.resolve();purseAsks=0;get isPrivate(){return this.
privacy.checked}approach(e,t){let[s,i]=[this.name.value.trim()||void 0,this.isPrivate||void 0];return this.inTurn(async()=>{let[n,r]=[this.town.npc(e),this.town.
pose(e)];if(!n||!r)throw new f("not_found","they are away from town");return this.map.visitor={mapId:n.mapId,x:r.x-Math.min(40,this.reach()/2),y:r.y},t({userId:P,
presence:{...this.map.visitor,name:s},private:i})})}leave(){let e=async()=>{this.map.visitor&&(this.map.visitor=void 0,await this.api.leave(P))};this.inTurn(e).
catch(()=>{})}inTurn(e){let t=this.turn.then(async()=>{for(let s=1;;s++){let i=e(),n=i.then(()=>{},c=>f.from(c)),{code:r,retryAfterMs:a=1/0}=await Promise.race(
[n,Xe(Dt)])??{};if(r!=="throttled"||a>Ht||s===Wt)return{reply:i};await Xe(a)}});return this.turn=t,t.then(({reply:s})=>s)}async refreshPurse(){this.purseAsks>0&&
await this.showPurse()}async showPurse(){let e=++this.purseAsks,t=await this.api.account(P).catch(()=>{});if(e!==this.purseAsks)return;let s=Object.entries(t?.goods??
{}).flatMap(([i,n])=>n>0?`${n} \xD7 ${i}`:[]);g(l("purse"),t?[`You have ${t.credits} credits`,...s].join(" \xB7 "):"")}};var Je=o=>o>0?`+${o}`:String(o);function Qe({name:o,locationId:e="",...t},s){return o==="follow"?"Follows you":o==="stop"?"Stops going with you":o==="lead"?`Lea\
ds you to ${s.place(e)}`:o==="meet"?`Promises to meet you at ${s.place(e)}`:[`Does ${o}`,...Object.entries(t).map(([i,n])=>`${i}: ${n}`)].join(" \xB7 ")}function Ye(o,e,t){
let s=d("ul",{class:"town-text"},...e.map(i=>d("li",{},i)));return[d("h3",{},o),e.length>0?s:d("p",{class:"note"},t)]}var le=class{constructor(e,t){this.api=e;this.
names=t}api;names;element=l("mind");npcId;shown="";open(e){this.npcId=e,this.shown="",v(this.element),this.load()}async load(){let{npcId:e}=this;if(!(e===void 0||
this.element.hidden))try{let t=this.api.lastPrompt(e).catch(()=>{}),[s,i]=[await this.api.mind(e,P),(await t)?.messages],n=JSON.stringify([s,i]);if(e!==this.npcId||
n===this.shown)return;this.shown=n;let r=i?.map(({role:c,text:p})=>`${c}: ${p}`).join(`

`),a=r?d("pre",{class:"town-text"},r):d("p",{class:"note"},"No model has answered you yet.");v(this.element,...this.sections(s),...i?[d("h3",{},"Prompt of the l\
ast reply"),a]:[])}catch(t){if(e!==this.npcId||this.shown)return;v(this.element,d("p",{class:"problem"},`Nothing to show: ${f.from(t).message}.`))}}sections({liking:e=0,
relations:t,promises:s}){let i=t.map(r=>[this.names.npc(r.npcId),r.kind,Je(r.liking)].filter(Boolean).join(" \xB7 ")),n=s.map(({userId:r,locationId:a})=>`To mee\
t ${r===P?"you":r} at ${this.names.place(a)}`);return[d("p",{},`Liking for you: ${Je(e)}`),...Ye("Relations",i,"The world file gives none."),...Ye("Promises",n,
"None is open.")]}};var pe=class{constructor(e,t,s){this.api=e;this.atlas=t;this.town=s;this.mind=new le(e,this.names),Q(["day","talk","mind"],()=>{this.mind.load()})}api;atlas;town;npcId;plan;shown="";mind;names={
npc:e=>this.town.npc(e)?.name??e,place:e=>this.atlas().placeName(e)};open(e){this.npcId=e,this.plan=void 0,this.shown="",l("person").hidden=e===void 0,l("overvi\
ew").hidden=e!==void 0,v(l("day")),this.mind.open(e),this.refresh(),l("person-name").focus(),this.loadPlan()}async loadPlan(){let e=this.town.npc(this.npcId??"");
if(e)try{let t=await this.api.plan(e.npcId);if(e.npcId!==this.npcId)return;this.plan=t,this.refresh()}catch(t){if(e.npcId!==this.npcId||this.plan)return;v(l("da\
y"),d("p",{class:"problem"},`No plan to show: ${f.from(t).message}.`))}}refresh(){let e=this.town.npc(this.npcId??"");if(g(l("person-doing"),e?this.atlas().doing(
e):"Away from town"),!e)return;g(l("person-name"),e.name),g(l("person-role"),e.role),g(l("person-badge"),W(e.name)),l("person-badge").dataset.kind=D(e);let t=Math.
floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,t]);this.plan&&s!==this.shown&&Ue(l("day"),this.plan,t),this.shown=s}};var jt=80,Ft=30,Bt=400;function Ze({props:o,damage:e,balls:t}){let s=({placementId:n,zone:r})=>r?`${n} \xB7 ${r}`:n,i=new Set(e.map(s));return[...o.map(n=>{let r=!i.
has(s(n));return{...n,key:s(n),state:r?"Whole":"Broken",canHit:r}}),...t.map(n=>({...n,key:s(n),label:"Ball",state:n.moving?"Rolling":"At rest",canHit:!0}))]}function et(...o){
let[e=[],...t]=o,s=(i,n)=>d("tr",{},...n.map(r=>d(i,{},r)));return d("table",{},d("thead",{},s("th",e)),d("tbody",{},...t.map(i=>s("td",i))))}var de=class{constructor(e,t,s,i){
this.api=e;this.map=t;this.nameOf=s;this.timeRuns=i;l("start-over").addEventListener("click",()=>{confirm("Mend everything, and put this map's markets and place\
d NPCs back as they began?")&&this.act(n=>e.startOver(n))}),setInterval(()=>document.hidden||void this.look(),jt)}api;map;nameOf;timeRuns;rows=new M(l("props"));scene;isStale=!0;asking=!1;ledgerShown="";markStale(){
this.isStale=!0}async look(){let{mapId:e}=this.map,t=!!this.scene&&(this.scene.debris.length>0||this.scene.balls.some(i=>i.moving)),s=this.isStale||e!==this.scene?.
mapId||t&&this.timeRuns();if(!(this.asking||e===void 0||!s)){[this.asking,this.isStale]=[!0,!1];try{let i=this.scene=await this.api.sceneWithLayout(e);this.map.
showScene(i),l("scene").hidden||this.show(i,await this.api.economy(e))}catch(i){if(!(i instanceof f))throw i;this.scene&&(this.scene={...this.scene,mapId:e,debris:[],
balls:[]})}finally{this.asking=!1}}}async act(e){g(l("scene-problem"),""),await e(this.scene?.mapId??"").catch(t=>g(l("scene-problem"),`That did not work: ${f.from(
t).message}.`))}hit(e){let t=this.scene&&Ze(this.scene).find(a=>a.key===e);if(!t)return;let{x:s,y:i,radius:n}=t,r={radius:4,height:200};this.act(a=>this.api.drive(
a,{...r,from:[s-n-Ft,i],to:[s-n,i],velocity:[Bt,0]}))}show(e,t){let s=Ze(e),i=s.length+Object.keys(t.markets).length===0;g(l("scene-note"),i?"Nothing on this ma\
p breaks or trades. A Dream scene adds both.":""),l("start-over").hidden=i,l("props-title").hidden=s.length===0,this.rows.show(s,({key:a})=>a,({key:a,label:c})=>d(
"li",{},d("span",{},c,d("small",{},a)),d("em"),T(()=>this.hit(a),"Hit")),(a,{state:c,canHit:p})=>{g(a.querySelector("em"),c),a.classList.toggle("broken",!p),a.querySelector(
"button")?.toggleAttribute("disabled",!p)});let n=this.ledger(e,t),r=n.map(a=>a.textContent).join();r!==this.ledgerShown&&v(l("ledger"),...n),this.ledgerShown=r}ledger({
goods:e,tasks:t},{markets:s,accounts:i}){let n=Object.values(s).flatMap(a=>{let c=a.open?a.staffed?"Open":"Unstaffed":"Closed",p=Object.entries(a.goods).map(([h,
u])=>[e[h]?.label??h,u>0?String(u):"Sold out",String(a.prices[h]??"\u2013")]);return[d("h3",{},a.label),d("p",{},`${c} \xB7 ${this.nameOf(a.npcId)} \xB7 ${a.credits}\
 credits`),et(["Good","Stock","Price"],...p)]}),r=Object.values(i).map(({npcId:a,task:c,credits:p,satiety:h})=>{let u=c&&t[c.taskId],w=u&&"label"in u?` \xB7 ${u.
label}`:"";return[this.nameOf(a)+w,String(p),h.toFixed(0)]});return r.length===0?n:[...n,d("h3",{},"Accounts"),et(["Who","Credits","Satiety"],...r)]}};var tt=200,Kt=20,Re="The reply broke off here.",L=(o,e)=>d("p",{class:o},e),st=(o,e)=>L(`said mine${e?" private":""}`,o),it=()=>JSON.parse(sessionStorage.getItem(
"brokenReplies")??"[]");function qt({role:o,text:e,private:t}){let s=d("div",{},o==="user"?st(e,t):L("said",e));return o==="assistant"&&it().includes(e)&&(s.firstElementChild?.
classList.add("broken"),s.append(L("note problem",Re))),{element:s,settledAt:0}}var he=class{constructor(e,t){this.message=e;this.sent=st(e,t),this.element=d("d\
iv",{},this.sent,this.answer)}message;settledAt=1/0;failedMessage;element;sent;answer=L("said waiting","\u2026");soFar="";stream(e){return this.answer.textContent=
this.soFar+=e}finish(e,t,s){Object.assign(this.answer,{className:t?"said":"said broken",textContent:e}),t||(this.element.append(L("note problem",Re)),sessionStorage.
setItem("brokenReplies",JSON.stringify([...it(),e].slice(-Kt)))),this.element.append(...s.map(i=>L("note",i))),this.settledAt=performance.now()}fail(e){this.failedMessage=
this.message,this.sent.classList.add("failed"),this.answer.className="said broken",this.soFar===""&&this.answer.remove(),this.element.append(L("note problem",this.
soFar===""?e:`${Re} ${e}`))}},me=class{element=l("transcript");hint=L("note","");entries=new Map;npcId="";constructor(){new ResizeObserver(()=>this.scrollDown()).
observe(this.element)}show(e){this.npcId=e,v(this.element,this.hint,...(this.entries.get(e)??[]).map(({element:t})=>t)),this.scrollDown()}setName(e){g(this.hint,
`You walk up to ${e} as a resident. Say something, or choose Interact to do what a player's key would.`)}addLine(e,t,s){this.add(e,{element:d("div",{},L(t,s)),settledAt:performance.
now()})}add(e,t){let s=this.entries.get(e)??[];this.entries.set(e,s),s.push(t)>tt&&s.shift()?.element.remove(),e===this.npcId&&(this.element.append(t.element),this.
scrollDown())}rebuild({sessions:e},t,s){let i=new Map(e.map(({npcId:n,turns:r})=>[n,r]));for(let n of s===void 0?new Set([...this.entries.keys(),...i.keys()]):[
s]){let r=i.get(n)??[],a=r.filter(({role:p})=>p==="user").pop()?.text,c=(this.entries.get(n)??[]).filter(({settledAt:p,failedMessage:h})=>p>t&&!(h&&h===a));this.
entries.set(n,[...r.map(qt),...c].slice(-tt))}this.show(this.npcId)}scrollDown(){this.element.scrollTop=this.element.scrollHeight}};var Gt=3,Vt=12e4,nt="console-";function zt({emotion:o,gesture:e,act:t,fallbackReason:s},i){return[[o==="neutral"?null:o,e].filter(Boolean).join(" \xB7 "),t?Qe(t,
i):"",s?`A stock line, because ${V(s)}.`:""].filter(Boolean)}function Ut({code:o,message:e}){return o==="network"||o==="timeout"?"The service stopped answering,\
 so this may not have been heard.":`Not sent: ${e}.`}var ue=class{constructor(e,t,s,i,n){this.api=e;this.visitor=t;this.transcript=s;this.speech=i;this.names=n;
l("composer").addEventListener("submit",r=>{r.preventDefault();let a=this.input.value.trim();this.input.value="",a!==""&&this.say(this.npcId,a)})}api;visitor;transcript;speech;names;input=l(
"message");tabId=`${nt}${Math.random().toString(36).slice(2)}-`;awaited=new Map;sent=0;streams=0;npcId="";async recall(e){let t=performance.now();try{this.transcript.
rebuild(await this.api.exportMemory(P),t,e)}catch(s){if(!(s instanceof f))throw s}}takeReply(e){let{requestId:t,targetUserId:s,npcId:i}=e;s!==P||!t?.startsWith(
nt)||(this.awaited.get(t)?.(e),t.startsWith(this.tabId)||this.recall(i))}async say(e,t){let{isPrivate:s}=this.visitor,i=new he(t,s);this.transcript.add(e,i);let n=`${this.
tabId}${++this.sent}`;try{let r=await this.visitor.approach(e,a=>{let c={...a,message:t,requestId:n};return this.streams<Gt?this.stream(e,c,i):this.sayAndListen(
e,c)});i.finish(r.text,!r.incomplete,zt(r,this.names))}catch(r){i.fail(Ut(f.from(r))),e===this.npcId&&s===this.visitor.isPrivate&&(this.input.value||=t)}this.transcript.
scrollDown()}stream(e,t,s){this.streams+=1;let i=n=>{this.speech.say(e,s.stream(n)),e===this.npcId&&this.transcript.scrollDown()};return this.api.say(e,t,i).finally(
()=>this.streams-=1)}sayAndListen(e,t){return new Promise((s,i)=>{this.awaited.set(t.requestId,s),setTimeout(()=>i(new f("timeout","no reply came")),Vt),this.api.
sayLater(e,t).catch(i)}).finally(()=>this.awaited.delete(t.requestId))}};var fe=class{constructor(e){this.panel=e;let t=i=>{i.preventDefault(),i.stopPropagation()},s=({target:i})=>i instanceof Element&&i.closest("#choices, #press")!==
null;e.addEventListener("click",i=>i.detail>1&&s(i)&&t(i),!0),e.addEventListener("keydown",i=>["Enter"," "].includes(i.key)&&s(i)&&this.isRepeat(i)&&t(i),!0)}panel;timer;changedAt=-1/0;lastKey="";settle(){
this.changedAt=performance.now(),this.panel.classList.add("settling"),clearTimeout(this.timer),this.timer=setTimeout(()=>this.panel.classList.remove("settling"),
500)}isRepeat({key:e,repeat:t}){let s=e===this.lastKey&&performance.now()-this.changedAt<500;return this.lastKey=e,t||s}};var rt=-1,Ne=0,Xt=0,ge=class{constructor(e,t,s){this.api=e;this.visitor=t;this.transcript=s;l("press").addEventListener("click",()=>{this.step(async i=>{let n=await t.
approach(i,r=>e.press(i,r));if(n?.type==="npc_dialog")return n;n?s.addLine(i,"said",n.text):s.addLine(i,"note","No scripted line here. Try saying something.")})})}api;visitor;transcript;guard=new fe(
l("talk"));npcId="";shown;call;open(e){this.npcId=e,this.call=void 0,this.show(void 0),this.guard.settle()}takeKey(e){let{shown:t}=this;if(!t||l("talk").hidden)
return!1;let s=/^[1-9]$/.test(e.key)?Number(e.key):1/0;if(e.key==="Escape"&&this.call)return!1;if(e.key==="Escape")this.choose(t,rt);else{if(s>Math.max(1,t.choices.
length))return!1;this.guard.isRepeat(e)||this.choose(t,t.choices.length===0?Ne:s)}return!0}async checkIfEnded(){let{shown:e}=this;if(!e||this.call)return;let s=await this.
api.choose(e.npcId,{userId:P,choice:Ne,entered:Xt}).then(()=>{},i=>f.from(i));e!==this.shown||this.call||s?.code!=="not_found"&&!s?.message.includes("no convers\
ation")||(this.show(void 0),this.transcript.addLine(e.npcId,"note","The conversation was cut short."))}choose(e,t){this.step(s=>{let i=e.choices[t-1];return i&&
this.transcript.addLine(s,"said mine",i.text),this.api.choose(s,{userId:P,choice:t,entered:e.entered})})}async step(e){if(this.call)return;let{npcId:t}=this,s=this.
call={},i=await e(t).catch(n=>{this.transcript.addLine(t,"note problem",`That did not work: ${f.from(n).message}.`)});i?.line&&this.transcript.addLine(t,"said",
i.line),s===this.call&&(this.call=void 0,this.show(i&&!i.closed?i:void 0),i&&await this.visitor.showPurse())}show(e){if(e===this.shown)return;let t=l("talk").contains(
document.activeElement);this.shown=e,this.guard.settle();let s=(n,r,a)=>e&&T(()=>this.choose(e,a),d("kbd",{},n),r),i=e?.choices.map(({text:n},r)=>s(String(r+1),
n,r+1))??[];v(l("choices"),...i.length>0?[...i,s("Esc","Walk away",rt)]:[s("1","Leave",Ne)]),t&&(l("choices").querySelector("button")??l("press")).focus()}};var ye=class{constructor(e,t,s,i,n){this.town=t;this.visitor=new ce(e,t,s,i),this.chat=new ue(e,this.visitor,this.transcript,s.speech,n),this.dialog=new ge(e,this.
visitor,this.transcript),this.chat.recall()}town;transcript=new me;visitor;chat;dialog;open(e=""){this.visitor.leave(),this.chat.npcId=e,this.dialog.open(e),this.
transcript.show(e),this.refresh()}takeKey(e){return this.dialog.takeKey(e)}takeReply(e){this.chat.takeReply(e)}startAfresh(){this.chat.recall()}refresh(){this.transcript.
setName(this.town.npc(this.chat.npcId)?.name??"them")}async poll(){await Promise.all([this.visitor.refreshPurse(),this.dialog.checkIfEnded()])}};var Jt=[0,1,10,60,600];function Yt(o){let{code:e,message:t}=f.from(o);return["unauthenticated","forbidden","not_found"].includes(e)?"Time did not change: this t\
ab's test token is from an earlier run. Open the link that the service printed.":`Time did not change: ${t}.`}var we=class{constructor(e,t,s){this.api=e;this.clock=
t;this.onSkipped=s;let i=T(()=>this.send({advanceMs:this.hourMs}),"+1 h");v(l("time-controls"),...this.scales.map(({element:n})=>n),i)}api;clock;onSkipped;scales=Jt.
map(e=>({timeScale:e,element:T(()=>this.send({timeScale:e}),e===0?"Pause":`${e}\xD7`)}));dates=new Intl.DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"\
short",timeZone:"UTC"});hourMs=0;takeStatus(e){l("time-controls").hidden=e.env!=="development"||!this.api.options.testToken,this.hourMs=Math.round(e.dayLengthMinutes*
6e4/24)}refresh(){let{date:e,time:t}=this.clock.calendar();g(l("date"),this.dates.format(Date.parse(e))),g(l("time"),t);for(let{timeScale:s,element:i}of this.scales)
$(i,s===this.clock.timeScale)}send(e){let t=s=>{this.clock.set(s.now,s),e.advanceMs&&this.onSkipped(),this.refresh()};g(l("time-problem"),""),this.api.testTime(
e).then(t,s=>g(l("time-problem"),Yt(s)))}};var ot={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function _(o,e){return d("li",{},d("span",{},o),d("b",{},e.toLocaleString(
"en")))}function Qt({plannerConfigured:o,model:e}){let t=(i,n)=>d("p",{class:"card"},d("strong",{},i),n);if(!o)return t("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${e.missingSettings.join(", ")}.`);let s=e.lastError?`The last error was: ${e.lastError}`:"No call has failed.";return t(
e.paused?"Calls to the model are paused":"A model is set up",s)}function at(o,e){let{tokensToday:t,dailyTokenBudget:s,tokensByPurpose:i}=e.model,n=Object.entries(
ot).map(([u,w])=>({...w,tokens:i[u]})),r=Math.max(s,t,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=n.map(({colour:u,tokens:w,label:b})=>Y(u,w/r,b)),
p=n.map(({colour:u,tokens:w,label:b})=>_(d("span",{class:"key","data-kind":u},b),w)),h=e.fallbacks.map(({purpose:u,reason:w,count:b})=>_(`${ot[u].label}: ${V(w)}`,
b));v(o,Qt(e),!e.storage.ok&&d("p",{class:"problem"},`The state file cannot be written: ${e.storage.lastError}`),d("h3",{},"Tokens today"),d("p",{class:"figure"},
d("strong",{},t.toLocaleString("en")),a),d("div",{class:"bar budget","aria-hidden":"true"},...c),d("ul",{class:"facts"},...p),d("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),d("h3",{},"Work"),d("ul",{class:"facts"},_("Days planned by the model",e.plans.model),_("Days from the routine",e.
plans.fallback),_("Plans waiting",e.pendingPlans),_("Calls",e.model.calls),_("Failed calls",e.model.failures)),h.length>0&&d("h3",{},"Fallbacks"),d("ul",{class:"\
facts"},...h))}var Zt=250,es=3e3,ts=20,ss=6e4,ve=class{constructor(e,t,s){this.api=e;this.link=t;let{town:i}=t,n=()=>this.atlas;this.atlas=new G(s),this.map=new ne(this.atlas,
i,a=>this.choose(a)),this.people=new oe(n,i,{npc:a=>this.choose(a),place:a=>this.map.showPlace(a)}),this.person=new pe(e,n,i),this.talk=new ye(e,i,this.map,()=>this.
atlas.world.interactRadius,this.person.names),this.time=new we(e,i.clock,()=>this.map.speech.clear()),this.matches=new re(e);let r=a=>i.npc(a)?.name??a;this.scene=
new de(e,this.map,r,()=>i.clock.timeScale>0),this.nameTown(),t.listener={event:a=>this.takeEvent(a),mended:()=>this.startAfresh()},l("back").addEventListener("c\
lick",()=>this.choose(void 0)),addEventListener("keydown",a=>this.takeKey(a)),this.refresh(),setInterval(()=>this.refresh(),Zt),this.poll(),setInterval(()=>document.
hidden||void this.poll(),es)}api;link;atlas;map;people;person;talk;time;matches;scene;showTab=Q(["people","scene","usage","matches"],e=>{e==="scene"&&this.scene.
markStale(),e==="usage"&&this.poll(),e==="matches"&&this.matches.poll()});isPolling=!1;worldDueAt=0;townHasChanged=!0;usageShown="";takeEvent(e){let{map:t}=this;
this.townHasChanged=!0,e.type==="npc_spoke"&&this.talk.takeReply(e),e.mapId===t.mapId&&/^(scene_|market_|task_|npc_snapshot)/.test(e.type)&&this.scene.markStale(),
e.type==="npc_plan_changed"&&e.npcId===this.person.npcId&&this.person.loadPlan(),e.type==="npc_conversation"&&t.speech.converse(e),e.type==="npc_spoke"&&(!e.private||
e.targetUserId===P)&&t.speech.say(e.npcId,e.text)}startAfresh(){this.link.town.npc(this.person.npcId??"")||this.choose(void 0),this.map.speech.clear(),this.map.
setAtlas(this.atlas),this.talk.startAfresh(),this.worldDueAt=0,this.poll()}choose(e){let t=this.person.npcId;this.map.choose(e),e!==t&&(this.person.open(e),this.
talk.open(e),e===void 0&&t!==void 0&&this.people.focus(t))}takeKey(e){if(!(e.ctrlKey||e.metaKey||e.altKey||e.isComposing||e.target instanceof HTMLInputElement&&
e.key!=="Escape")&&!(e.key==="Escape"&&e.repeat)){if(this.talk.takeKey(e))return e.preventDefault();(e.key==="Escape"||e.key==="/")&&this.choose(void 0),e.key===
"/"&&(e.preventDefault(),this.showTab("people"),l("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),this.talk.refresh(),this.townHasChanged&&
(this.townHasChanged=!1,this.people.refresh(),this.map.refreshSwitches())}async poll(){if(!this.isPolling){this.isPolling=!0;try{let e=await this.link.status();
this.time.takeStatus(e),this.scene.markStale();let t=JSON.stringify([e.model,e.plans,e.pendingPlans,e.fallbacks,e.storage]);t!==this.usageShown&&at(l("usage"),e),
this.usageShown=t,await this.link.watch(Promise.all([this.person.loadPlan(),this.person.mind.load(),this.talk.poll()])),performance.now()>=this.worldDueAt&&await this.
link.watch(this.loadWorld())}catch(e){if(!(e instanceof f))throw e}finally{this.isPolling=!1}}}async loadWorld(){let e=performance.now(),t=await this.api.world(),
s=JSON.stringify(t)===JSON.stringify(this.atlas.world);this.worldDueAt=e+Math.min(ss,ts*(performance.now()-e)),!s&&(this.link.renew(),this.atlas=new G(t),this.map.
setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){let{name:e,language:t}=this.atlas.world;document.title=`${e} \xB7 world-npc`,g(l("town-n\
ame"),e);for(let s of document.querySelectorAll(".town-text"))s.setAttribute("lang",t)}};var is=1500,ns=2500,be=class{constructor(e,t){this.api=e;this.onRefused=t;this.ready=new Promise(s=>this.onReady=s),this.feed=this.follow()}api;onRefused;town=new N;listener;ready;onReady=()=>{};feed;isBroken=!1;isSlow=!1;renew(){
this.isBroken||(this.feed.close(),this.feed=this.follow())}status(){return this.watch(this.feed.sync())}async watch(e){let t=n=>{this.isSlow=n,this.show()},s=setTimeout(
()=>t(!0),ns),i=await e.finally(()=>clearTimeout(s));return t(!1),i}follow(){let e=new q(this.api,{town:this.town});return e.on("event",t=>this.listener?.event(
t)),e.on("connected",()=>{this.isBroken&&this.listener?.mended(),this.isBroken=this.isSlow=!1,this.show(),this.onReady()}),e.on("disconnected",({error:t,willRetry:s})=>{
if(e.close(),this.isBroken=!0,this.show(),!s)return this.onRefused(t);setTimeout(()=>this.feed=this.follow(),Math.max(is,t.retryAfterMs??0))}),e}show(){g(l("lin\
k"),this.isBroken||this.isSlow?"The service is not answering. Trying again\u2026":"")}};function lt(){let o=new URLSearchParams(location.hash.slice(1));if(!o.has("token"))return!1;for(let e of["token","time"])sessionStorage.setItem(e,o.get(e)??"");
return history.replaceState(null,"",location.pathname),!0}function $e(o){let e=o?.code==="forbidden"?"it is not a backend's token":o?.message;l("app").hidden=!0,
l("sign-in").hidden=!1;let t=o?.code==="unauthenticated"?" If the service has printed a new link, open that.":"";g(l("sign-in-problem"),e?`The console could not\
 open: ${e}.${t}`:""),l("token").focus()}async function rs(o){let e=new K({url:location.origin,token:o,testToken:sessionStorage.getItem("time")??"",fetch:(i,n)=>fetch(
i,{...n,keepalive:n?.method==="DELETE"})}),t=await e.world(),s=new be(e,$e);await s.ready,l("app").hidden=!1,new ve(e,s,t)}l("sign-in").addEventListener("submit",
o=>{o.preventDefault(),sessionStorage.setItem("token",l("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>lt()&&
location.reload());lt();var ct=sessionStorage.getItem("token");ct?rs(ct).catch(o=>$e(f.from(o))):$e();
