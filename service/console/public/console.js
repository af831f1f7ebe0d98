// Made by "scripts/web bundle" from service/console/src. Do not edit.
var f=class o extends Error{constructor(e,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=e;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(e){return e instanceof o?e:new o("network",e instanceof Error?e.message:String(e),{cause:e})}};async function oe(o){return typeof o=="string"?o:o()}function Ct(o,t){return o.code==="unauthenticated"?typeof t!="function":["forbidden","not_found","invalid_r\
equest"].includes(o.code)}function kt(o,t){let e=Number(t?.headers.get("Retry-After")),s={status:t?.status,retryAfterMs:e>0?e*1e3:void 0};try{let{error:n}=JSON.
parse(o);if(typeof n.code=="string")return new f(n.code,n.message,s)}catch{}return new f("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function ae(o){
let t={};for(let e of o.split(`
`))e.startsWith("id: ")&&(t.id=e.slice(4)),e.startsWith("data: ")&&(t.data=e.slice(6));return t}var z=class{constructor(t){this.options=t}options;async text(t){
let e="";for await(let s of this.read(t))e+=s;return e}async json(t){let e=await this.text(t);return e===""?void 0:JSON.parse(e)}async*stream(t){let e="";for await(let s of this.
read({...t,headers:{Accept:"text/event-stream"}})){let n=(e+s).split(`

`);e=n.pop()??"",yield*n.map(ae)}}async*read(t){let e=new AbortController,s=()=>e.abort(new f("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(t.waitMs??0),i=a=>{let c=setTimeout(()=>e.abort(new f("timeout","the service did not answer")),n);return a.finally(()=>clearTimeout(c))};t.signal?.aborted&&s(),
t.signal?.addEventListener("abort",s);let r=!1;try{let a=await i(this.send(t,e.signal));if(!a.ok)throw kt(await i(a.text()),a);let c=a.body?.getReader(),p=new TextDecoder;
for(;c;){let{done:h,value:m}=await i(c.read());if(h)break;yield p.decode(m,{stream:!0})}r=!0}catch(a){throw f.from(e.signal.aborted?e.signal.reason:a)}finally{t.
signal?.removeEventListener("abort",s),r||s()}}async send({method:t,path:e,query:s={},body:n,headers:i},r){let a=new URL(this.options.url.replace(/\/+$/,"")+e);
for(let[p,h]of Object.entries(s))h!==void 0&&a.searchParams.set(p,String(h));let c=await oe(this.options.token??"");return(this.options.fetch??fetch)(a,{method:t,
signal:r,body:n&&JSON.stringify(n),headers:{...c&&{Authorization:`Bearer ${c}`},...n&&{"Content-Type":"application/json"},...i}})}};var ce=15e3,le=6e5;function u(o,...t){return"/world-npcs"+String.raw(o,...t.map(encodeURIComponent))}var q=class{constructor(t){this.options=t;this.http=new z(t)}options;http;health(){
return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(u`/status`)}world(){return this.get(u`/world`)}snapshot(t){
return this.get(u`/maps/${t}/snapshot`)}npcs(t={}){return this.get(u`/npcs`,t)}npc(t){return this.get(u`/npcs/${t}`)}plan(t){return this.get(u`/npcs/${t}/plan`)}events(t={}){
return this.http.json({method:"GET",path:u`/events`,query:t,waitMs:t.wait})}async*eventStream(t,e){let s=t.after,n={method:"GET",path:u`/events`,query:t,signal:e,
waitMs:ce};for await(let{id:i,data:r}of this.http.stream(n)){if(r!==void 0&&i===void 0)throw kt(r);s=Number(i??s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(
r)}}}place(t,e){return this.put(u`/residents/${t}/presence`,e)}placeMany(t){return this.post(u`/presence`,{residents:t})}leave(t){return this.delete(u`/residents/${t}/presence`)}async say(t,e,s){
let n=u`/npcs/${t}/interact`;if(!s)return this.post(n,e);for await(let{data:i}of this.http.stream({method:"POST",path:n,body:e})){if(i===void 0)continue;let r=JSON.
parse(i);if(r.type==="npc_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.type==="npc_interaction_error")throw new f(r.code,r.message)}throw new f("net\
work","the reply was cut short")}async sayLater(t,e){await this.post(u`/npcs/${t}/interact`,{...e,wait:!1})}press(t,e={}){return this.post(u`/npcs/${t}/interact`,
e)}choose(t,e){return this.post(u`/npcs/${t}/choose`,e)}endTalk(t,e){return this.delete(u`/npcs/${t}/interact`,{userId:e})}exportMemory(t){return this.get(u`/residents/${t}/memory`)}recall(t,e){
return this.get(u`/residents/${t}/memory`,e)}async eraseMemory(t,e="talk"){await this.delete(u`/residents/${t}/memory`,{scope:e})}notices(){return this.get(u`/notices`)}postNotice(t){
return this.post(u`/notices`,t)}liftNotice(t){return this.delete(u`/notices/${t}`)}sendOnErrand(t,e){return this.post(u`/npcs/${t}/errands`,e)}cancelErrand(t,e){
return this.delete(e?u`/npcs/${t}/errands/${e}`:u`/npcs/${t}/errands`)}setNpcPresence(t,e){return this.put(u`/npcs/${t}/presence`,e)}reload(){return this.post(u`/reload`,
{})}setClock(t){return this.post(u`/clock`,t)}testTime(t){let e={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:u`/test-time`,
body:t,headers:e,waitMs:le})}account(t){return this.get(u`/residents/${t}/account`)}changeAccount(t,e){return this.post(u`/residents/${t}/account`,e)}drive(t,e){
return this.post(u`/maps/${t}/drive`,e)}scene(t){return this.get(u`/maps/${t}/scene`)}sceneWithLayout(t){return this.get(u`/maps/${t}/scene`,{layout:"true"})}reset(t,e){
return this.post(u`/maps/${t}/reset`,{userId:e})}startOver(t,e={}){return this.post(u`/maps/${t}/start-over`,e)}commerce(t,e){return this.post(u`/residents/${t}/commerce`,
e)}economy(t){return this.get(u`/maps/${t}/economy`)}directors(t={}){return this.get(u`/directors`,t)}putDirector(t,e={}){return this.put(u`/directors/${t}`,e)}tickDirector(t,e){
return this.post(u`/directors/${t}/tick`,e)}director(t){return this.get(u`/directors/${t}`)}directorHistory(t){return this.get(u`/directors/${t}/history`)}deleteDirector(t){
return this.delete(u`/directors/${t}`)}waveSchedules(t={}){return this.get(u`/waves`,t)}putWaves(t,e={}){return this.put(u`/waves/${t}`,e)}tickWaves(t,e){return this.
post(u`/waves/${t}/tick`,e)}waves(t){return this.get(u`/waves/${t}`)}deleteWaves(t){return this.delete(u`/waves/${t}`)}get(t,e){return this.http.json({method:"G\
ET",path:t,query:e})}post(t,e){return this.http.json({method:"POST",path:t,body:e})}put(t,e){return this.http.json({method:"PUT",path:t,body:e})}delete(t,e){return this.
http.json({method:"DELETE",path:t,query:e})}};var U=class{constructor(t=()=>performance.now()){this.localMs=t}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(t=this.now()){let e=this.day.reading+(t-this.day.world)*this.day.pace,
s=new Date(e).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(e-Date.parse(n))/6e4}}sync(t,e=0){this.anchor={world:t,local:this.localMs()-
e/2}}set(t,e,s=0){this.scale=e.timeScale;let n=e.paused?0:1440/e.dayLengthMinutes;this.day={world:t,reading:Date.parse(e.date)+e.timeMs,pace:n},this.sync(t,s)}witness(t){
t>this.now()&&this.sync(t)}};var X=class{constructor(t={}){this.options=t}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.connectedAt>
5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:t=250,maxMs:e=15e3}=this.options;return Math.min(e,t*2**this.failures++)*(.5+Math.random()/2)}};var J=class{listeners=new Map;on(t,e){let s=this.listeners.get(t)??new Set;return this.listeners.set(t,s.add(e)),()=>s.delete(e)}next(t,e=()=>!0){return new Promise(
s=>{let n=this.on(t,i=>{e(i)&&(n(),s(i))})})}emit(t,e){for(let s of[...this.listeners.get(t)??[]])try{s(e)}catch(n){queueMicrotask(()=>{throw n})}}relay(t){this.
emit(t.type,t)}};function pe(o,t){let e=o.slice(1).map(([r,a],c)=>{let[p,h]=o[c]??[r,a];return{x:r,y:a,dx:r-p,dy:a-h,length:Math.hypot(r-p,a-h)}}),s=(1-t)*e.reduce((r,a)=>r+a.length,
0);for(let{x:r,y:a,dx:c,dy:p,length:h}of e.reverse()){if(h>0&&s<=h+1e-6){let m=s/h;return{x:r-c*m,y:a-p*m,progress:t,heading:Math.atan2(p,c)}}s-=h}let[n,i]=o[0]??
[0,0];return{x:n,y:i,progress:t}}function $t(o,t){let e=o.endsAt-o.startedAt,s=e>0?Math.min(1,Math.max(0,(t-o.startedAt)/e)):1;switch(o.kind){case"walk":return pe(
o.path,s);case"transition":return{x:o.from.x,y:o.from.y,progress:s};case"perform":return{x:o.x,y:o.y,progress:s,heading:o.heading};default:return}}function _t(o){let{npcId:t,name:e,role:s,meta:n,mapId:i,version:r,dailyGoal:a,planSource:c,activeAction:p,x:h,y:m}=o;return{npc:{npcId:t,name:e,role:s,meta:n,mapId:i,
version:r,dailyGoal:a,planSource:c,activeAction:p},x:h,y:m,ended:!1}}var N=class{constructor(t=new U){this.clock=t}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(t){return(t===void 0?this.mapIds():[t]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],n=>n.npc))}npc(t){return this.find(t)?.npc}pose(t,e=this.
clock.now()){let s=this.find(t);if(s)return(s.ended?void 0:$t(s.npc.activeAction,e))??{x:s.x,y:s.y,progress:1}}reset(t){let e=new Map(t.npcs.map(s=>[s.npcId,_t(
s)]));this.maps.set(t.mapId,{seq:t.seq,entries:e}),this.clock.set(t.at,t)}forget(t){this.maps.delete(t)}apply(t){let e=this.maps.get(t.mapId);if(t.type==="npc_s\
napshot"&&(!e||t.seq>=e.seq))return this.reset(t),!0;if(!e||t.seq<=e.seq)return!1;e.seq=t.seq,this.clock.witness(t.at),t.type==="npc_entered"&&e.entries.set(t.npcId,
_t(t.npc)),t.type==="npc_left"&&e.entries.delete(t.npcId);let s="npcId"in t?e.entries.get(t.npcId):void 0;return s&&(t.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:t.dailyGoal,planSource:t.planSource}:t.type==="npc_action_started"&&t.version>s.npc.version?(s.npc={...s.npc,version:t.version,activeAction:t.action},
s.ended=!1):t.type==="npc_action_completed"&&t.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:t.x,y:t.y,ended:!0})),!0}find(t){
let e;for(let{entries:s}of this.maps.values()){let n=s.get(t);n&&(!e||n.npc.version>e.npc.version)&&(e=n)}return e}};var de=3e4,K=class extends J{constructor(e,s={}){super();this.api=e;this.options=s;this.town=s.town??new N,this.cursor=s.after,this.backoff=new X(s.retry),this.
follow()}api;options;town;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;hasGap=!1;close(){this.stop.abort(),clearTimeout(this.timer)}async sync(){
let e=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-e),s}async follow(){let e=new f("network","the event stre\
am ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(i){e=f.from(i)}if(clearTimeout(this.timer),this.stop.signal.aborted)return;
let s=!Ct(e,this.api.options.token),n=Math.max(this.backoff.nextMs(),e.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{this.follow()},n)),e.code==="cursor_expir\
ed"?(this.hasGap=this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:e,willRetry:s})}async takeSnapshots(){let{mapId:e}=this.
options,s=e===void 0?(await this.api.world()).maps.map(r=>r.id):[e],n=[];for(let r of s)n.push(await this.api.snapshot(r));let i=n[0]?.seq??0;if(this.hasGap&&await this.
deliverKept(i),!this.stop.signal.aborted){for(let r of this.town.mapIds())this.town.forget(r);for(let r of n)this.town.reset(r);(this.hasGap||this.cursor===void 0)&&
(this.cursor=i),this.hasGap=this.needsSnapshots=!1;for(let r of n)this.deliver(r)}}async deliverKept(e){let s=a=>this.api.events({kept:!0,after:a,mapId:this.options.
mapId}),n=this.cursor!==void 0&&this.cursor<=e?this.cursor:0,{events:i,next:r}=await s(n).catch(a=>{if(f.from(a).code==="cursor_expired")return s(0);throw a});for(;i.
length>0;{events:i,next:r}=await s(r))for(let a of i){if(a.seq>e||this.stop.signal.aborted)return;a.seq<=n||(this.cursor=a.seq,this.deliver(a))}}async stream(){
let e={after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:n,event:i}of this.api.eventStream(e,this.stop.signal)){if(this.stop.signal.aborted)
return;s||(s=!0,this.backoff.connected(),this.syncAfter(de),this.emit("connected",void 0)),this.cursor=n,i&&(this.town.apply(i),this.deliver(i))}}syncAfter(e){this.
timer=setTimeout(()=>{this.syncAfter(e),this.sync().catch(()=>{})},e)}deliver(e){this.stop.signal.aborted||(this.emit("event",e),this.relay(e))}};var G=class{constructor(t){this.world=t;for(let e of t.maps)for(let{id:s,x:n,y:i}of e.nodes)this.nodes.set(s,{mapId:e.id,x:n,y:i});this.places=new Map(t.locations.
map(e=>[e.id,e]))}world;nodes=new Map;places;mapName(t){return this.world.maps.find(e=>e.id===t)?.name||t}spots(t){return t.nodes.flatMap(e=>{let s=this.nodes.get(
e);return s?[[s.x,s.y]]:[]})}doing({activeAction:t,mapId:e}){if(t.kind==="transition")return`Going through to ${this.mapName(t.to.mapId)}`;let s=t.errandId?" (a\
n errand)":"";if(t.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(e)}`;let n=this.places.get(t.locationId??"")?.name??this.mapName(e);return`${t.title||
"Standing"}${s} \xB7 ${n}`}},St=["work","eat","social","leisure","rest","sleep","talk","walk"];function O({activeAction:o}){return o.kind==="perform"&&St.includes(
o.activityKind)?o.activityKind:"walk"}function W(o){return/[\p{L}\p{N}]/u.exec(o)?.[0].toUpperCase()??"\u2022"}function l(o){let t=document.getElementById(o);if(!t)throw new Error(`the page has no #${o}`);return t}function d(o,t={},...e){let s=document.createElement(o);for(let[
n,i]of Object.entries(t))s.setAttribute(n,i);return b(s,...e),s}function b(o,...t){o.replaceChildren(...t.filter(e=>!!e))}function x(o,...t){let e=d("button",{type:"\
button"},...t);return e.addEventListener("click",o),e}function y(o,t){o&&o.textContent!==t&&(o.textContent=t)}function C(o,t){o.setAttribute("aria-pressed",String(
t))}function Y(o,t,e){let s=d("span",{"data-kind":o,title:e});return s.style.width=`${t*100}%`,s}function Q(o,t){let e=s=>{for(let n of o)l(n).hidden=n!==s,C(l(
`show-${n}`),n===s);t?.(s)};for(let s of o)l(`show-${s}`).addEventListener("click",()=>e(s));return e}var T=class{constructor(t){this.parent=t}parent;children=new Map;show(t,e,s,n){
let i=new Set(t.map(e));for(let[r,a]of this.children)!i.has(r)&&this.children.delete(r)&&a.remove();t.forEach((r,a)=>{let c=this.children.get(e(r))??s(r);this.children.
set(e(r),c);let p=this.parent.children[a]??null;p!==c&&this.parent.insertBefore(c,p),n(c,r)})}};function _(o){let[t,e]=o[0]??[0,0],s={left:t,top:e,right:t,bottom:e};for(let[n,i]of o)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
i),s.bottom=Math.max(s.bottom,i);return s}var $=class{taken=[];reserve(t,e,s,n){this.taken.push({left:t-s/2,right:t+s/2,top:e,bottom:e+n})}take(t,e,s,n){let i=this.
taken.every(r=>r.right<=t-s/2||r.left>=t+s/2||r.bottom<=e||r.top>=e+n);return i&&this.reserve(t,e,s,n),i}},he=4,me=1.3,Dt=36,ue=5,Z=class{constructor(t,e){this.
element=t;this.on=e;new ResizeObserver(()=>{[this.width,this.height]=[t.clientWidth,t.clientHeight],this.fitted&&this.fit(),this.version++}).observe(t),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=_([]);fittedScale=1;fitted=!0;toScreen(t,e){return[(t-this.x)*this.scale+this.width/
2,(e-this.y)*this.scale+this.height/2]}shows([t,e],s){return t>-s&&e>-s&&t<this.width+s&&e<this.height+s}fit(){let{left:t,top:e,right:s,bottom:n}=this.bounds,i=Math.
min(60,this.width/20,this.height/12),r=(this.width-1.5*i)/(s-t+1),a=(this.height-Dt-2*i)/(n-e+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,a,me)),this.
lookAt((t+s)/2,(e+n)/2-Dt/2/this.scale),this.fitted=!0}lookAt(t,e,s=0){[this.x,this.y]=[t,e],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(t,e=this.
width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(he,Math.max(this.fittedScale/2,n*t));let i=1/n-1/this.scale;this.lookAt(this.x+(e-this.width/2)*i,
this.y+(s-this.height/2)*i)}pan(t,e){this.lookAt(this.x-t/this.scale,this.y-e/this.scale),this.on.pan()}within(t){let{left:e,top:s}=this.element.getBoundingClientRect();
return[t.clientX-e,t.clientY-s]}listenToPointers(){let t=new Map,e=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),
e=t.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener("pointermove",n=>{let[i,r]=[t.get(n.pointerId),this.within(n)],a=(p,h)=>Math.hypot(p[0]-
h[0],p[1]-h[1]);if(!i||!(e||=a(i,r)>ue))return;let c=[...t].find(([p])=>p!==n.pointerId)?.[1];c?this.zoom(a(r,c)/(a(i,c)||1),...c):this.pan(r[0]-i[0],r[1]-i[1]),
t.set(n.pointerId,r)}),this.element.addEventListener("pointerup",n=>{t.delete(n.pointerId)&&!e&&this.on.tap(...this.within(n))}),this.element.addEventListener("\
pointercancel",n=>t.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.
element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let t={ArrowLeft:()=>this.pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.
pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(.7142857142857143),0:()=>this.fit()};this.element.addEventListener("keydown",e=>{let s=t[e.
key];!s||e.ctrlKey||e.metaKey||e.altKey||(e.preventDefault(),s())})}};var tt="Inter, system-ui, sans-serif";function Pt(){let o=getComputedStyle(document.documentElement),t=new Map;return e=>(t.has(e)||t.set(e,o.getPropertyValue(`\
--${e}`)),t.get(e)??"")}function j(o,t){let e=o.getContext("2d");if(!e)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(t.width*devicePixelRatio),
Math.round(t.height*devicePixelRatio)];return(o.width!==s||o.height!==n)&&Object.assign(o,{width:s,height:n}),e.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),e.clearRect(0,0,t.width,t.height),Object.assign(e,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function A(o,t=new Path2D){return o.
forEach(([e,s],n)=>n===0?t.moveTo(e,s):t.lineTo(e,s)),t}function P([o,t],e,s=new Path2D){return s.moveTo(o+e,t),s.arc(o,t,e,0,2*Math.PI),s}function E(o,t,e,s){Object.
assign(o,{strokeStyle:e,lineWidth:s}).stroke(t)}function S(o,t,e){Object.assign(o,{fillStyle:e}).fill(t)}var fe=150,ye=6,ge=8,et=class{canvas=l("figures");captions=new T(l("tags"));sizes=new WeakMap;draw(t,e,s,n){let i=j(this.canvas,s),r=t.length>fe,a=r?3.5:Math.min(
15,Math.max(5.5,17*s.scale)),c=t.filter(g=>g.chosen),p=t.filter(g=>!g.chosen);for(let{npc:g,at:k}of c){let R=g.activeAction.kind==="walk"?g.activeAction.path:[];
i.setLineDash([.1,7]),E(i,A(R.map(bt=>s.toScreen(...bt))),n("accent"),3),i.setLineDash([]),E(i,P(k,a+4.5),n("ink"),1.5)}if(e){let g=P(s.toScreen(e.x,e.y),a*.6);
S(i,g,n("paper")),E(i,g,n("accent"),3)}i.font=`600 ${Math.round(a*1.05)}px ${tt}`;for(let{npc:g,pose:k,at:R}of[...p,...c])i.globalAlpha=g.activeAction.kind==="t\
ransition"?1-k.progress*.8:1,r||S(i,P(R,a+1.75),n("paper")),S(i,P(R,a),n(O(g))),i.fillStyle=n("paper"),a>=7&&i.fillText(W(g.name),R[0],R[1]+.5);i.globalAlpha=1;
let h=[...c,...p].filter(g=>g.says).slice(0,ge),m=r||a<6&&t.length>ye?c:[...c,...p],v=new $;if(!r)for(let{at:g}of t)v.reserve(g[0],g[1]-a,2*a,2*a);let w=new $;this.
captions.show([...m.map(g=>({figure:g,kind:"tag",text:g.npc.name})),...h.map(g=>({figure:g,kind:"bubble",text:g.says??""}))],({figure:g,kind:k})=>`${k} ${g.npc.
npcId}`,({figure:g,kind:k})=>d("div",{class:k,"data-npc":g.npc.npcId}),(g,k)=>this.place(g,k,a,s,k.kind==="tag"?v:w))}place(t,{figure:e,kind:s,text:n},i,r,a){let{
width:c,height:p}=this.measure(t,n),[h,m]=e.at,v;if(s==="bubble")h=Math.min(r.width-c/2-4,Math.max(c/2+4,h)),m=Math.max(p+4,m-i-11),t.style.setProperty("--tail",
`${e.at[0]-h}px`),v=a.take(h,m-p,c,p);else{t.classList.toggle("chosen",e.chosen);let w=i+(e.chosen?8:4),k=[[h,m+w],[h+w+c/2,m-p/2],[h-w-c/2,m-p/2]].find(([R,bt])=>a.
take(R,bt,c+2,p));[h,m]=k??[h,m+w],!k&&e.chosen&&a.reserve(h,m,c,p),v=k!==void 0||e.chosen}t.style.visibility=v?"":"hidden",t.style.transform=`translate(${Math.
round(h)}px, ${Math.round(m)}px)`}measure(t,e){let s=this.sizes.get(t);return s?.text!==e&&(y(t,e),s={text:e,width:t.offsetWidth,height:t.offsetHeight},this.sizes.
set(t,s)),s}};var H=20,ve=.4,Ot=18,we=1e3,be=40,ke=120,st=class{constructor(t,e,s,n){this.canvas=t;this.map=s;this.colour=n;let i=s.obstacles.map(r=>r.polygon);this.points=[...s.
nodes.map(({x:r,y:a})=>[r,a]),...i.flat()],this.blocks=i.map(r=>A([...r,...r.slice(0,1)])),this.traceLanes(e),this.findDoors(e),this.tracePlaces(e)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(t,e){let{x:s,y:n,scale:i,version:r}=t;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:e});let a=`${t.
width} ${t.height}`;if(this.isMesh&&this.drawn?.size===a&&e-this.moved.at<ke){let p=i/this.drawn.scale,[h,m]=t.toScreen(this.drawn.x,this.drawn.y),[v,w]=[h-p*t.
width/2,m-p*t.height/2];this.canvas.style.transform=`translate(${v}px, ${w}px) scale(${p})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:i,version:r,
size:a};let c=j(this.canvas,t);this.drawShapes(c,t),this.drawLabels(c,t)}get isMesh(){return this.map.edges.length>=we}traceLanes({world:t,nodes:e}){let s=new Set(
t.locations.flatMap(i=>i.nodes)),n=new Map;for(let i of this.map.edges.flat())n.set(i,(n.get(i)??0)+1);for(let i of this.map.edges){let r=this.isMesh||i.some(c=>s.
has(c)&&n.get(c)===1),a=i.flatMap(c=>e.get(c)??[]).map(({x:c,y:p})=>[c,p]);A(a,r?this.footpaths:this.lanes)}}findDoors(t){for(let{from:e,to:s}of t.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,i]=[t.nodes.get(e),t.nodes.get(s)];n?.mapId!==this.map.id||!i||(this.doors.push({at:[n.x,n.y],toMapId:i.mapId}),this.
labels.push({text:t.mapName(i.mapId),box:_([[n.x,n.y]]),kind:"door"}))}}tracePlaces(t){for(let e of t.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=t.
spots(e),n=_(s),[i,r]=[n.right-n.left+2*H,n.bottom-n.top+2*H];this.places.roundRect(n.left-H,n.top-H,i,r,H/2);for(let a of s)P(a,5,this.spots);this.labels.push(
{text:e.name,box:n,kind:e.tags.includes("private")?"private":"public"})}this.labels.sort((e,s)=>+(e.kind==="private")-+(s.kind==="private"))}drawShapes(t,e){let s=1/
e.scale;t.save(),t.translate(...e.toScreen(0,0)),t.scale(e.scale,e.scale),t.globalAlpha=.22,S(t,this.places,this.colour("place")),t.globalAlpha=1;for(let n of this.
blocks)E(t,n,this.colour("block-edge"),2*s);for(let n of this.blocks)S(t,n,this.colour("block"));E(t,this.lanes,this.colour("lane-edge"),Ot+2*s),E(t,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),E(t,this.lanes,this.colour("lane"),Ot),S(t,this.spots,this.colour("lane")),t.restore();
for(let n of this.doors){let[i,r]=e.toScreen(...n.at),a=A([[i+5,r+6],[i-5,r+6]]);a.arc(i,r-2,5,Math.PI,0),a.closePath(),E(t,a,this.colour("paper"),4),S(t,a,this.
colour("accent"))}}drawLabels(t,e){let s=new $;t.lineWidth=3;let n=e.scale<ve;for(let{text:i,box:r,kind:a}of this.labels){let[c,p]=e.toScreen((r.left+r.right)/2,
r.top);if(!e.shows([c,p],100)||n&&a==="private")continue;let h=/\p{Script=Han}/u.test(i)?"":"italic";t.font=a==="door"?`600 11px ${tt}`:`${h} ${n?12:14}px ${this.
colour("serif")}`;let{width:m}=t.measureText(i),v=9+(a==="door"?8:Math.max(7,H*e.scale)),g=[0,6,12,18,24,30,36].map(k=>p-v-k).find(k=>this.isClear(t,e,c,k,m))??
p-v;s.take(c,g-10,m+12,20)&&(t.fillStyle=this.colour(a==="door"?"accent":"place-ink"),t.strokeStyle=this.colour(this.isBlocked(t,e,c,g)?"block":"ground"),t.strokeText(
i,c,g),t.fillText(i,c,g))}}isClear(t,e,s,n,i){let r=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(c=>this.isBlocked(t,e,s+c*i,n+a)));return new Set(r).size===1}isBlocked(t,e,s,n){
if(this.blocks.length>be)return!1;let[i,r]=e.toScreen(0,0),a=devicePixelRatio/e.scale;return this.blocks.some(c=>t.isPointInPath(c,(s-i)*a,(n-r)*a))}};var Et=.5;function Se({x:o,y:t,z:e,axes:s,size:n},i){let r=s.map(([p,h,m],v)=>{let w=(n[v]??0)*i/2;return[p*w,(h-m*Et)*w]}),a=p=>r.reduce(([h,m],[v,w],g)=>{let k=p[g]??
0;return[h+k*v,m+k*w]},[o,t-e*Et]),c=[[-1,-1],[1,-1],[1,1],[-1,1],[-1,-1]];return[0,1,2].flatMap(p=>[-1,1].map(h=>c.map(m=>a([...m.slice(0,p),h,...m.slice(p)]))))}
function Wt(o,t,e,s){let n=j(o,e);if(!t)return;let i=1/e.scale;n.save(),n.translate(...e.toScreen(0,0)),n.scale(e.scale,e.scale),n.setLineDash([3*i,4*i]);for(let{
x:r,y:a,radius:c,open:p,staffed:h}of Object.values(t.markets))E(n,P([r,a],c),s(p&&h?"eat":"soft"),1.2*i);n.setLineDash([]);for(let{x:r,y:a,radius:c}of t.props)S(
n,P([r,a],Math.max(c,3*i)),s("rest"));for(let{x:r,y:a,radius:c}of t.damage){let p=Math.max(c,3*i),h=p/2;S(n,P([r,a],p+i),s("ground"));let m=A([[r-h,a-h],[r+h,a+
h]],A([[r-h,a+h],[r+h,a-h]]));E(n,P([r,a],p,m),s("alarm"),1.5*i)}for(let r of t.debris){let a=Se(r,r.scale).map(c=>A(c));for(let c of a)E(n,c,s("place-ink"),1.5*
i);for(let c of a)S(n,c,s("place"))}for(let{x:r,y:a,z:c,radius:p}of t.balls)S(n,P([r,a],p),s("lane-edge")),S(n,P([r,a-c*Et],p),s("eat"));n.restore()}function jt(o){return Math.min(9e3,3e3+50*o.length)}var nt=class{lines=new Map;say(t,e){let s=performance.now();this.lines.set(t,[{text:e,from:s,until:s+jt(e)}])}converse({
npcIds:t,lines:e}){let s=performance.now();for(let n of t)this.lines.set(n,[]);e.forEach(({npcId:n,text:i,delayMs:r},a)=>{let c=s+(e[a+1]?.delayMs??r+jt(i));this.
lines.get(n)?.push({text:i,from:s+r,until:c})})}clear(){this.lines.clear()}current(){let t=performance.now(),e=new Map;for(let[s,n]of this.lines){let i=n.find(({
until:a})=>a>t);if(i||this.lines.delete(s),!i||i.from>t)continue;let r=[...i.text];e.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return e}};var Pe=20,Ht=.4,it=class{constructor(t,e,s){this.atlas=t;this.town=e;this.onChoose=s;let n=l("map");this.camera=new Z(n,{tap:(a,c)=>this.tap([a,c]),pan:()=>this.
following=!1}),n.addEventListener("pointermove",a=>{n.classList.toggle("over-person",!!xt(this.figures,this.camera.within(a)))}),l("zoom-in").addEventListener("\
click",()=>this.camera.zoom(1.5)),l("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),l("zoom-fit").addEventListener("click",()=>this.camera.fit()),
b(l("legend"),...St.map(a=>d("li",{"data-kind":a},a))),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=Pt(),this.setAtlas(
this.atlas)}),new ResizeObserver(()=>this.revealSwitch()).observe(l("maps"));let i=[...t.world.maps].sort((a,c)=>e.npcs(c.id).length-e.npcs(a.id).length)[0];this.
show(i?.id);let r=a=>{requestAnimationFrame(r),this.draw(a)};requestAnimationFrame(r)}atlas;town;onChoose;speech=new nt;visitor;camera;layer=new et;switches=new T(
l("maps"));colour=Pt();ground;figures=[];chosenId;following=!1;lastDrawn="";scene;sceneDrawn=-1;get mapId(){return this.ground?.map.id}showScene(t){this.scene=t,
this.sceneDrawn=-1}setAtlas(t){this.atlas=t,this.show(this.ground?.map.id)}choose(t){this.chosenId=t,this.following=!0;let[e,s]=[this.town.npc(t??""),this.town.
pose(t??"")];!e||!s||(e.mapId!==this.ground?.map.id&&this.show(e.mapId),this.camera.scale<Ht&&this.camera.lookAt(s.x,s.y,1.5*Ht))}showPlace(t){this.visit(t.mapId);
let{left:e,top:s,right:n,bottom:i}=_(this.atlas.spots(t));this.camera.lookAt((e+n)/2,(s+i)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,t=>`${t.
id} ${t.name}`,t=>x(()=>this.visit(t.id),this.atlas.mapName(t.id),d("span",{title:"People here"})),(t,e)=>{C(t,e.id===this.ground?.map.id),y(t.lastElementChild,
String(this.town.npcs(e.id).length))})}visit(t){this.following=!1,this.show(t)}show(t){let{maps:e}=this.atlas.world,s=e.find(({id:r})=>r===t)??e[0];if(!s)return;
let n=s.id!==this.ground?.map.id;this.ground=new st(l("ground"),this.atlas,s,this.colour);let i=this.town.npcs(s.id).flatMap(r=>this.town.pose(r.npcId)??[]);this.
camera.bounds=_([...this.ground.points,...i.map(({x:r,y:a})=>[r,a])]),n&&this.camera.fit(),this.lastDrawn="",this.sceneDrawn=-1,this.refreshSwitches(),this.revealSwitch()}revealSwitch(){
let t=l("maps"),e=t.querySelector("[aria-pressed=true]");if(!e)return;let s=t.clientWidth-e.offsetWidth,n=e.offsetLeft-t.scrollLeft;(n<0||n>s)&&(t.scrollLeft=e.
offsetLeft-s/2)}tap(t){let e=xt(this.figures,t);if(e)return this.onChoose(e.npc.npcId);let s=(this.ground?.doors??[]).map(i=>({...i,at:this.camera.toScreen(...i.
at)})),n=xt(s,t);n&&this.visit(n.toMapId)}follow(){let[t,e]=[this.town.npc(this.chosenId??""),this.town.pose(this.chosenId??"")];!t||!e||(t.mapId!==this.ground?.
map.id&&this.show(t.mapId),this.camera.shows(this.camera.toScreen(e.x,e.y),-24)||this.camera.lookAt(e.x,e.y))}draw(t){this.following&&this.follow();let{camera:e,
ground:s,town:n}=this;if(!s||e.width===0)return;s.update(e,t),this.sceneDrawn!==e.version&&Wt(l("prop-layer"),this.scene?.mapId===s.map.id?this.scene:void 0,e,this.
colour),this.sceneDrawn=e.version;let[i,r]=[n.clock.now(),this.speech.current()];this.figures=n.npcs(s.map.id).flatMap(p=>{let h=n.pose(p.npcId,i),m=h&&e.toScreen(
h.x,h.y);return!m||!e.shows(m,10)?[]:[{npc:p,pose:h,at:m,chosen:p.npcId===this.chosenId,says:r.get(p.npcId)}]});let a=this.figures.map(({npc:p,pose:h})=>p.version+
(p.activeAction.kind==="perform"?"":`:${h.progress}`)),c=JSON.stringify([e.version,this.chosenId,this.visitor,[...r],a]);c!==this.lastDrawn&&(this.lastDrawn=c,this.
layer.draw(this.figures,this.visitor?.mapId===s.map.id?this.visitor:void 0,e,this.colour))}};function xt(o,[t,e]){let s=({at:n})=>Math.hypot(n[0]-t,n[1]-e);return o.
filter(n=>s(n)<Pe).sort((n,i)=>s(n)-s(i))[0]}var B={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisure"}},
M={left:40,right:14,top:26,bottom:26},Ft=40,Ee=.38,xe=30;function F(o,t,e=""){let s=document.createElementNS("http://www.w3.org/2000/svg",o);for(let[n,i]of Object.
entries(t))s.setAttribute(n,String(i));return s.textContent=e,s}function Mt(o){return`${Math.floor(o/60)}:${String(Math.floor(o%60)).padStart(2,"0")}`}function Bt(o,t){
let e=Math.max(...t);return t.find(s=>s>=o)??Math.ceil(o/e)*e}var Tt=class{constructor(t,{width:e,height:s}){this.samples=t;this.start=t[0]?.time??0,this.span=Math.
max((t.at(-1)?.time??0)-this.start,xe),this.right=Math.max(e-M.right,M.left+1);let n=Math.max(s-M.top-M.bottom-Ft,0),i=Math.max(1,...t.map(({target:r,enemies:a})=>Math.
max(r,a)));this.stress={top:M.top,height:n*Ee,most:1},this.heads={top:M.top+this.stress.height+Ft,height:n-this.stress.height,most:4*Bt(i*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(t){return M.left+(t-this.start)/this.span*(this.right-M.left)}frame({
top:t,height:e,most:s},n){let i=this.samples.filter(({phase:c},p)=>c!==this.samples[p-1]?.phase),r=i.map(({time:c,phase:p},h)=>{let m=(i[h+1]??this.samples.at(-1))?.
time??c,[v,w]=[this.x(c),this.x(m)-this.x(c)];return F("rect",{x:v,y:t,width:w,height:e,"data-kind":B[p].colour,"data-phase":p})}),a=(e<100?[0,.5,1]:[0,.25,.5,.75,
1]).flatMap(c=>{let p=t+e*(1-c);return[F("line",{x1:M.left,x2:this.right,y1:p,y2:p}),F("text",{x:M.left-7,y:p+4,"text-anchor":"end"},String(s*c))]});return[...r,
...a,F("text",{x:M.left,y:t-9,class:"title"},n)]}times(){let t=Bt(this.span*70/(this.right-M.left),[5,10,15,30,60]),e=this.heads.top+this.heads.height+18,s=[];for(let n=Math.
ceil(this.start/t)*t;n<=this.start+this.span;n+=t)s.push(F("text",{x:this.x(n),y:e,"text-anchor":"middle"},Mt(n)));return s}line({top:t,height:e,most:s},n){let i=this.
samples.map(r=>[this.x(r.time),t+e*(1-r[n]/s)].map(a=>a.toFixed(1)).join());return F("polyline",{points:i.join(" "),"data-series":n})}};function It(o,t){b(o,...new Tt(
t,o.getBoundingClientRect()).shapes())}var Te=1e3,qt=1e3;function Me({phase:o,time:t,playerCount:e}){return`${B[o].label} \xB7 ${Mt(t)} \xB7 ${e} ${e===1?"player":"players"}`}var rt=class{constructor(t){
this.api=t;let e=Object.values(B).map(({label:s,colour:n})=>d("li",{"data-kind":n},s));l("plot-keys").prepend(...e),new ResizeObserver(()=>It(l("plot"),this.samples)).
observe(l("match")),setInterval(()=>document.hidden||void this.poll(),Te)}api;rows=new T(l("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
l("matches").hidden)return;this.asking=!0;let t=this.chosen;try{let{directors:e,next:s}=await this.api.directors({limit:qt}),n=e.find(({id:r})=>r===t)??e[0];this.
samples=n?(await this.api.directorHistory(n.id)).samples:[],this.showList(e,n),this.showMatch(n);let i=s===null?"":`Only the first ${qt} are listed.`;y(l("match\
-note"),n?i:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===t&&(this.chosen=n?.id)}catch(e){if(!(e instanceof f))throw e}finally{
this.asking=!1}}showList(t,e){let s=n=>{this.chosen=n,this.poll()};this.rows.show(t,({id:n})=>n,({id:n})=>x(()=>s(n),d("strong",{},n),d("small")),(n,i)=>{n.dataset.
kind=B[i.phase].colour,C(n,i===e),y(n.lastElementChild,Me(i))})}showMatch(t){if(l("match").hidden=!t,!t)return;let e=(s,n)=>d("li",{},d("b",{},String(n)),s);y(l(
"match-name"),t.id),b(l("match-figures"),e("Phase",B[t.phase].label),e("Stress",t.stress.toFixed(2)),e("Target",t.target),e("Living",t.enemies)),It(l("plot"),this.
samples)}};var At=100;function Kt(o){return o.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var ot=class{constructor(t,e,s){this.atlas=t;this.town=e;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=l(
"search");list=new T(l("results"));order=new Intl.Collator;rows=[];focus(t){let e=this.rows.findIndex(s=>s.key===`npc ${t}`);(l("results").querySelectorAll("but\
ton")[e]??this.search).focus()}refresh(){let t=Kt(this.search.value.trim()),e=r=>Kt(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(t),s=t?[...this.
npcRows(),...this.placeRows()].filter(e):this.npcRows();this.rows=s.slice(0,At),this.list.show(this.rows,r=>r.key,Ie,Ae);let n=s.length>At?`${s.length-At} more.\
 Search to find them.`:"",i=t?"Nobody and no place by that name.":"Nobody is in town.";y(l("results-note"),s.length===0?i:n)}npcRows(){return this.town.npcs().sort(
(e,s)=>this.order.compare(e.name,s.name)).map(e=>({key:`npc ${e.npcId}`,name:e.name,aside:e.role,detail:this.atlas().doing(e),kind:O(e),open:()=>this.on.npc(e.npcId)}))}placeRows(){
return this.atlas().world.locations.map(t=>({key:`place ${t.id}`,name:t.name,aside:t.open?.join("\u2013")??"",detail:t.description||this.atlas().mapName(t.mapId),
kind:"place",open:()=>this.on.place(t)}))}};function Ie(o){let t=d("div",{},d("p",{},d("strong"),d("small")),d("p",{class:"note"}));return d("li",{},x(o.open,d(
"span",{class:"badge","aria-hidden":"true"}),t))}function Ae(o,t){o.querySelector(".badge")?.setAttribute("data-kind",t.kind),y(o.querySelector(".badge"),W(t.name)),
y(o.querySelector("strong"),t.name),y(o.querySelector("small"),t.aside),y(o.querySelector(".note"),t.detail)}var Le={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",cancelled:"the call was cancelled"};function V(o){return Le[o]??`the service gave the reason "${o}"`}function Gt(o){return o.planSource===
"model"?["Planned by the model","Talk and notices can still change what is to come."]:o.planSource==="program"?["Run by a program","Its script decides what happ\
ens next."]:["The usual routine",`This day comes from the world file${o.fallbackReason?`, because ${V(o.fallbackReason)}`:""}.`]}var Vt=1440;function at(o){return Number(o.slice(0,2))*60+Number(o.slice(3))}function Re(o,t){let e=d("span",{class:"needle"});e.style.left=`${100*t/Vt}%`;let s=o.
map(({kind:i,start:r,end:a,title:c})=>Y(i,(at(a)-at(r))/Vt,`${r}\u2013${a} ${c}`)),n=["0","6","12","18","24"].map(i=>d("span",{},i));return d("div",{"aria-hidde\
n":"true"},d("div",{class:"bar"},...s,e),d("div",{class:"hours"},...n))}function Ne({kind:o,start:t,end:e,title:s,locationName:n},i){let r=at(e)<=i?{class:"past"}:
at(t)<=i?{"aria-current":"time"}:{},a=d("span",{class:"key","data-kind":o,title:o});return d("li",r,d("time",{},t),a,d("span",{},s),d("small",{},n))}function zt(o,t,e){
let[s,n]=Gt(t),i=t.planSource!=="program";b(o,t.dailyGoal&&d("h3",{},"Today's goal"),d("p",{class:"goal"},t.dailyGoal),d("p",{class:"card"},d("strong",{},s),n),
i&&d("h3",{},"The day"),i&&Re(t.activities,e),i&&d("ol",{class:"timeline"},...t.activities.map(r=>Ne(r,e))))}var ct=class{constructor(t,e,s){this.api=t;this.atlas=e;this.town=s;Q(["day","talk"])}api;atlas;town;npcId;plan;shown="";open(t){this.npcId=t,this.plan=void 0,this.
shown="",l("person").hidden=t===void 0,l("overview").hidden=t!==void 0,b(l("day")),this.refresh(),l("person-name").focus(),this.loadPlan()}async loadPlan(){let t=this.
town.npc(this.npcId??"");if(t)try{let e=await this.api.plan(t.npcId);if(t.npcId!==this.npcId)return;this.plan=e,this.refresh()}catch(e){if(t.npcId!==this.npcId||
this.plan)return;b(l("day"),d("p",{class:"problem"},`No plan to show: ${f.from(e).message}.`))}}refresh(){let t=this.town.npc(this.npcId??"");if(y(l("person-doi\
ng"),t?this.atlas().doing(t):"Away from town"),!t)return;y(l("person-name"),t.name),y(l("person-role"),t.role),y(l("person-badge"),W(t.name)),l("person-badge").
dataset.kind=O(t);let e=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,e]);this.plan&&s!==this.shown&&zt(l("day"),this.plan,e),this.shown=
s}};var Ce=80,$e=30,_e=400;function Ut({props:o,damage:t,balls:e}){let s=({placementId:i,zone:r})=>r?`${i} \xB7 ${r}`:i,n=new Set(t.map(s));return[...o.map(i=>{let r=!n.
has(s(i));return{...i,key:s(i),state:r?"Whole":"Broken",canHit:r}}),...e.map(i=>({...i,key:s(i),label:"Ball",state:i.moving?"Rolling":"At rest",canHit:!0}))]}function Xt(...o){
let[t=[],...e]=o,s=(n,i)=>d("tr",{},...i.map(r=>d(n,{},r)));return d("table",{},d("thead",{},s("th",t)),d("tbody",{},...e.map(n=>s("td",n))))}var lt=class{constructor(t,e,s,n){
this.api=t;this.map=e;this.nameOf=s;this.timeRuns=n;l("start-over").addEventListener("click",()=>{confirm("Mend everything, and put this map's markets and place\
d NPCs back as they began?")&&this.act(i=>t.startOver(i))}),setInterval(()=>document.hidden||void this.look(),Ce)}api;map;nameOf;timeRuns;rows=new T(l("props"));scene;isStale=!0;asking=!1;ledgerShown="";markStale(){
this.isStale=!0}async look(){let{mapId:t}=this.map,e=!!this.scene&&(this.scene.debris.length>0||this.scene.balls.some(n=>n.moving)),s=this.isStale||t!==this.scene?.
mapId||e&&this.timeRuns();if(!(this.asking||t===void 0||!s)){[this.asking,this.isStale]=[!0,!1];try{let n=this.scene=await this.api.sceneWithLayout(t);this.map.
showScene(n),l("scene").hidden||this.show(n,await this.api.economy(t))}catch(n){if(!(n instanceof f))throw n;this.scene&&(this.scene={...this.scene,mapId:t,debris:[],
balls:[]})}finally{this.asking=!1}}}async act(t){y(l("scene-problem"),""),await t(this.scene?.mapId??"").catch(e=>y(l("scene-problem"),`That did not work: ${f.from(
e).message}.`))}hit(t){let e=this.scene&&Ut(this.scene).find(a=>a.key===t);if(!e)return;let{x:s,y:n,radius:i}=e,r={radius:4,height:200};this.act(a=>this.api.drive(
a,{...r,from:[s-i-$e,n],to:[s-i,n],velocity:[_e,0]}))}show(t,e){let s=Ut(t),n=s.length+Object.keys(e.markets).length===0;y(l("scene-note"),n?"Nothing on this ma\
p breaks or trades. A Dream scene adds both.":""),l("start-over").hidden=n,l("props-title").hidden=s.length===0,this.rows.show(s,({key:a})=>a,({key:a,label:c})=>d(
"li",{},d("span",{},c,d("small",{},a)),d("em"),x(()=>this.hit(a),"Hit")),(a,{state:c,canHit:p})=>{y(a.querySelector("em"),c),a.classList.toggle("broken",!p),a.querySelector(
"button")?.toggleAttribute("disabled",!p)});let i=this.ledger(t,e),r=i.map(a=>a.textContent).join();r!==this.ledgerShown&&b(l("ledger"),...i),this.ledgerShown=r}ledger({
goods:t,tasks:e},{markets:s,accounts:n}){let i=Object.values(s).flatMap(a=>{let c=a.open?a.staffed?"Open":"Unstaffed":"Closed",p=Object.entries(a.goods).map(([h,
m])=>[t[h]?.label??h,m>0?String(m):"Sold out",String(a.prices[h]??"\u2013")]);return[d("h3",{},a.label),d("p",{},`${c} \xB7 ${this.nameOf(a.npcId)} \xB7 ${a.credits}\
 credits`),Xt(["Good","Stock","Price"],...p)]}),r=Object.values(n).map(({npcId:a,task:c,credits:p,satiety:h})=>{let m=c&&e[c.taskId],v=m&&"label"in m?` \xB7 ${m.
label}`:"";return[this.nameOf(a)+v,String(p),h.toFixed(0)]});return r.length===0?i:[...i,d("h3",{},"Accounts"),Xt(["Who","Credits","Satiety"],...r)]}};var Jt=200,De=20,Lt="The reply broke off here.",L=(o,t)=>d("p",{class:o},t),Yt=(o,t)=>L(`said mine${t?" private":""}`,o),Qt=()=>JSON.parse(sessionStorage.getItem(
"brokenReplies")??"[]");function Oe({role:o,text:t,private:e}){let s=d("div",{},o==="user"?Yt(t,e):L("said",t));return o==="assistant"&&Qt().includes(t)&&(s.firstElementChild?.
classList.add("broken"),s.append(L("note problem",Lt))),{element:s,settledAt:0}}var pt=class{constructor(t,e){this.message=t;this.sent=Yt(t,e),this.element=d("d\
iv",{},this.sent,this.answer)}message;settledAt=1/0;failedMessage;element;sent;answer=L("said waiting","\u2026");soFar="";stream(t){return this.answer.textContent=
this.soFar+=t}finish(t,e,s){Object.assign(this.answer,{className:e?"said":"said broken",textContent:t}),e||(this.element.append(L("note problem",Lt)),sessionStorage.
setItem("brokenReplies",JSON.stringify([...Qt(),t].slice(-De)))),this.element.append(...s.map(n=>L("note",n))),this.settledAt=performance.now()}fail(t){this.failedMessage=
this.message,this.sent.classList.add("failed"),this.answer.className="said broken",this.soFar===""&&this.answer.remove(),this.element.append(L("note problem",this.
soFar===""?t:`${Lt} ${t}`))}},dt=class{element=l("transcript");hint=L("note","");entries=new Map;npcId="";constructor(){new ResizeObserver(()=>this.scrollDown()).
observe(this.element)}show(t){this.npcId=t,b(this.element,this.hint,...(this.entries.get(t)??[]).map(({element:e})=>e)),this.scrollDown()}setName(t){y(this.hint,
`You walk up to ${t} as a resident. Say something, or choose Interact to do what a player's key would.`)}addLine(t,e,s){this.add(t,{element:d("div",{},L(e,s)),settledAt:performance.
now()})}add(t,e){let s=this.entries.get(t)??[];this.entries.set(t,s),s.push(e)>Jt&&s.shift()?.element.remove(),t===this.npcId&&(this.element.append(e.element),this.
scrollDown())}rebuild({sessions:t},e,s){let n=new Map(t.map(({npcId:i,turns:r})=>[i,r]));for(let i of s===void 0?new Set([...this.entries.keys(),...n.keys()]):[
s]){let r=n.get(i)??[],a=r.filter(({role:p})=>p==="user").pop()?.text,c=(this.entries.get(i)??[]).filter(({settledAt:p,failedMessage:h})=>p>e&&!(h&&h===a));this.
entries.set(i,[...r.map(Oe),...c].slice(-Jt))}this.show(this.npcId)}scrollDown(){this.element.scrollTop=this.element.scrollHeight}};var I="console-visitor",We=1100,je=4,He=5e3,Zt=o=>new Promise(t=>setTimeout(()=>t(void 0),o)),ht=class{constructor(t,e,s,n){this.api=t;this.town=e;this.map=s;this.
reach=n;this.name.value=sessionStorage.getItem("name")??this.name.value,this.name.addEventListener("input",()=>sessionStorage.setItem("name",this.name.value)),this.
privacy.checked=(sessionStorage.getItem("private")??localStorage.getItem("private"))==="true",sessionStorage.setItem("private",String(this.privacy.checked)),this.
privacy.addEventListener("change",()=>{for(let i of[sessionStorage,localStorage])i.setItem("private",String(this.privacy.checked))}),addEventListener("pagehide",
()=>this.map.visitor&&void t.leave(I))}api;town;map;reach;name=l("visitor-name");privacy=l("private");turn=Promise.resolve();purseAsks=0;get isPrivate(){return this.
privacy.checked}approach(t,e){let[s,n]=[this.name.value.trim()||void 0,this.isPrivate||void 0];return this.inTurn(async()=>{let[i,r]=[this.town.npc(t),this.town.
pose(t)];if(!i||!r)throw new f("not_found","they are away from town");return this.map.visitor={mapId:i.mapId,x:r.x-Math.min(40,this.reach()/2),y:r.y},e({userId:I,
presence:{...this.map.visitor,name:s},private:n})})}leave(){let t=async()=>{this.map.visitor&&(this.map.visitor=void 0,await this.api.leave(I))};this.inTurn(t).
catch(()=>{})}inTurn(t){let e=this.turn.then(async()=>{for(let s=1;;s++){let n=t(),i=n.then(()=>{},c=>f.from(c)),{code:r,retryAfterMs:a=1/0}=await Promise.race(
[i,Zt(We)])??{};if(r!=="throttled"||a>He||s===je)return{reply:n};await Zt(a)}});return this.turn=e,e.then(({reply:s})=>s)}async refreshPurse(){this.purseAsks>0&&
await this.showPurse()}async showPurse(){let t=++this.purseAsks,e=await this.api.account(I).catch(()=>{});if(t!==this.purseAsks)return;let s=Object.entries(e?.goods??
{}).flatMap(([n,i])=>i>0?`${i} \xD7 ${n}`:[]);y(l("purse"),e?[`You have ${e.credits} credits`,...s].join(" \xB7 "):"")}};var Fe=3,Be=12e4,te="console-";function qe({emotion:o,gesture:t,fallbackReason:e}){return[[o==="neutral"?null:o,t].filter(Boolean).join(" \xB7 "),e?`A stock lin\
e, because ${V(e)}.`:""].filter(Boolean)}function Ke({code:o,message:t}){return o==="network"||o==="timeout"?"The service stopped answering, so this may not hav\
e been heard.":`Not sent: ${t}.`}var mt=class{constructor(t,e,s,n){this.api=t;this.visitor=e;this.transcript=s;this.speech=n;l("composer").addEventListener("sub\
mit",i=>{i.preventDefault();let r=this.input.value.trim();this.input.value="",r!==""&&this.say(this.npcId,r)})}api;visitor;transcript;speech;input=l("message");tabId=`${te}${Math.
random().toString(36).slice(2)}-`;awaited=new Map;sent=0;streams=0;npcId="";async recall(t){let e=performance.now();try{this.transcript.rebuild(await this.api.exportMemory(
I),e,t)}catch(s){if(!(s instanceof f))throw s}}takeReply(t){let{requestId:e,targetUserId:s,npcId:n}=t;s!==I||!e?.startsWith(te)||(this.awaited.get(e)?.(t),e.startsWith(
this.tabId)||this.recall(n))}async say(t,e){let{isPrivate:s}=this.visitor,n=new pt(e,s);this.transcript.add(t,n);let i=`${this.tabId}${++this.sent}`;try{let r=await this.
visitor.approach(t,a=>{let c={...a,message:e,requestId:i};return this.streams<Fe?this.stream(t,c,n):this.sayAndListen(t,c)});n.finish(r.text,!r.incomplete,qe(r))}catch(r){
n.fail(Ke(f.from(r))),t===this.npcId&&s===this.visitor.isPrivate&&(this.input.value||=e)}this.transcript.scrollDown()}stream(t,e,s){this.streams+=1;let n=i=>{this.
speech.say(t,s.stream(i)),t===this.npcId&&this.transcript.scrollDown()};return this.api.say(t,e,n).finally(()=>this.streams-=1)}sayAndListen(t,e){return new Promise(
(s,n)=>{this.awaited.set(e.requestId,s),setTimeout(()=>n(new f("timeout","no reply came")),Be),this.api.sayLater(t,e).catch(n)}).finally(()=>this.awaited.delete(
e.requestId))}};var ut=class{constructor(t){this.panel=t;let e=n=>{n.preventDefault(),n.stopPropagation()},s=({target:n})=>n instanceof Element&&n.closest("#choices, #press")!==
null;t.addEventListener("click",n=>n.detail>1&&s(n)&&e(n),!0),t.addEventListener("keydown",n=>["Enter"," "].includes(n.key)&&s(n)&&this.isRepeat(n)&&e(n),!0)}panel;timer;changedAt=-1/0;lastKey="";settle(){
this.changedAt=performance.now(),this.panel.classList.add("settling"),clearTimeout(this.timer),this.timer=setTimeout(()=>this.panel.classList.remove("settling"),
500)}isRepeat({key:t,repeat:e}){let s=t===this.lastKey&&performance.now()-this.changedAt<500;return this.lastKey=t,e||s}};var ee=-1,Rt=0,Ge=0,ft=class{constructor(t,e,s){this.api=t;this.visitor=e;this.transcript=s;l("press").addEventListener("click",()=>{this.step(async n=>{let i=await e.
approach(n,r=>t.press(n,r));if(i?.type==="npc_dialog")return i;i?s.addLine(n,"said",i.text):s.addLine(n,"note","No scripted line here. Try saying something.")})})}api;visitor;transcript;guard=new ut(
l("talk"));npcId="";shown;call;open(t){this.npcId=t,this.call=void 0,this.show(void 0),this.guard.settle()}takeKey(t){let{shown:e}=this;if(!e||l("talk").hidden)
return!1;let s=/^[1-9]$/.test(t.key)?Number(t.key):1/0;if(t.key==="Escape"&&this.call)return!1;if(t.key==="Escape")this.choose(e,ee);else{if(s>Math.max(1,e.choices.
length))return!1;this.guard.isRepeat(t)||this.choose(e,e.choices.length===0?Rt:s)}return!0}async checkIfEnded(){let{shown:t}=this;if(!t||this.call)return;let s=await this.
api.choose(t.npcId,{userId:I,choice:Rt,entered:Ge}).then(()=>{},n=>f.from(n));t!==this.shown||this.call||s?.code!=="not_found"&&!s?.message.includes("no convers\
ation")||(this.show(void 0),this.transcript.addLine(t.npcId,"note","The conversation was cut short."))}choose(t,e){this.step(s=>{let n=t.choices[e-1];return n&&
this.transcript.addLine(s,"said mine",n.text),this.api.choose(s,{userId:I,choice:e,entered:t.entered})})}async step(t){if(this.call)return;let{npcId:e}=this,s=this.
call={},n=await t(e).catch(i=>{this.transcript.addLine(e,"note problem",`That did not work: ${f.from(i).message}.`)});n?.line&&this.transcript.addLine(e,"said",
n.line),s===this.call&&(this.call=void 0,this.show(n&&!n.closed?n:void 0),n&&await this.visitor.showPurse())}show(t){if(t===this.shown)return;let e=l("talk").contains(
document.activeElement);this.shown=t,this.guard.settle();let s=(i,r,a)=>t&&x(()=>this.choose(t,a),d("kbd",{},i),r),n=t?.choices.map(({text:i},r)=>s(String(r+1),
i,r+1))??[];b(l("choices"),...n.length>0?[...n,s("Esc","Walk away",ee)]:[s("1","Leave",Rt)]),e&&(l("choices").querySelector("button")??l("press")).focus()}};var yt=class{constructor(t,e,s,n){this.town=e;this.visitor=new ht(t,e,s,n),this.chat=new mt(t,this.visitor,this.transcript,s.speech),this.dialog=new ft(t,this.visitor,
this.transcript),this.chat.recall()}town;transcript=new dt;visitor;chat;dialog;open(t=""){this.visitor.leave(),this.chat.npcId=t,this.dialog.open(t),this.transcript.
show(t),this.refresh()}takeKey(t){return this.dialog.takeKey(t)}takeReply(t){this.chat.takeReply(t)}startAfresh(){this.chat.recall()}refresh(){this.transcript.setName(
this.town.npc(this.chat.npcId)?.name??"them")}async poll(){await Promise.all([this.visitor.refreshPurse(),this.dialog.checkIfEnded()])}};var Ve=[0,1,10,60,600];function ze(o){let{code:t,message:e}=f.from(o);return["unauthenticated","forbidden","not_found"].includes(t)?"Time did not change: this t\
ab's test token is from an earlier run. Open the link that the service printed.":`Time did not change: ${e}.`}var gt=class{constructor(t,e,s){this.api=t;this.clock=
e;this.onSkipped=s;let n=x(()=>this.send({advanceMs:this.hourMs}),"+1 h");b(l("time-controls"),...this.scales.map(({element:i})=>i),n)}api;clock;onSkipped;scales=Ve.
map(t=>({timeScale:t,element:x(()=>this.send({timeScale:t}),t===0?"Pause":`${t}\xD7`)}));dates=new Intl.DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"\
short",timeZone:"UTC"});hourMs=0;takeStatus(t){l("time-controls").hidden=t.env!=="development"||!this.api.options.testToken,this.hourMs=Math.round(t.dayLengthMinutes*
6e4/24)}refresh(){let{date:t,time:e}=this.clock.calendar();y(l("date"),this.dates.format(Date.parse(t))),y(l("time"),e);for(let{timeScale:s,element:n}of this.scales)
C(n,s===this.clock.timeScale)}send(t){let e=s=>{this.clock.set(s.now,s),t.advanceMs&&this.onSkipped(),this.refresh()};y(l("time-problem"),""),this.api.testTime(
t).then(e,s=>y(l("time-problem"),ze(s)))}};var se={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function D(o,t){return d("li",{},d("span",{},o),d("b",{},t.toLocaleString(
"en")))}function Ue({plannerConfigured:o,model:t}){let e=(n,i)=>d("p",{class:"card"},d("strong",{},n),i);if(!o)return e("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${t.missingSettings.join(", ")}.`);let s=t.lastError?`The last error was: ${t.lastError}`:"No call has failed.";return e(
t.paused?"Calls to the model are paused":"A model is set up",s)}function ne(o,t){let{tokensToday:e,dailyTokenBudget:s,tokensByPurpose:n}=t.model,i=Object.entries(
se).map(([m,v])=>({...v,tokens:n[m]})),r=Math.max(s,e,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=i.map(({colour:m,tokens:v,label:w})=>Y(m,v/r,w)),
p=i.map(({colour:m,tokens:v,label:w})=>D(d("span",{class:"key","data-kind":m},w),v)),h=t.fallbacks.map(({purpose:m,reason:v,count:w})=>D(`${se[m].label}: ${V(v)}`,
w));b(o,Ue(t),!t.storage.ok&&d("p",{class:"problem"},`The state file cannot be written: ${t.storage.lastError}`),d("h3",{},"Tokens today"),d("p",{class:"figure"},
d("strong",{},e.toLocaleString("en")),a),d("div",{class:"bar budget","aria-hidden":"true"},...c),d("ul",{class:"facts"},...p),d("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),d("h3",{},"Work"),d("ul",{class:"facts"},D("Days planned by the model",t.plans.model),D("Days from the routine",t.
plans.fallback),D("Plans waiting",t.pendingPlans),D("Calls",t.model.calls),D("Failed calls",t.model.failures)),h.length>0&&d("h3",{},"Fallbacks"),d("ul",{class:"\
facts"},...h))}var Xe=250,Je=3e3,Ye=20,Qe=6e4,vt=class{constructor(t,e,s){this.api=t;this.link=e;let{town:n}=e,i=()=>this.atlas;this.atlas=new G(s),this.map=new it(this.atlas,
n,a=>this.choose(a)),this.people=new ot(i,n,{npc:a=>this.choose(a),place:a=>this.map.showPlace(a)}),this.person=new ct(t,i,n),this.talk=new yt(t,n,this.map,()=>this.
atlas.world.interactRadius),this.time=new gt(t,n.clock,()=>this.map.speech.clear()),this.matches=new rt(t);let r=a=>n.npc(a)?.name??a;this.scene=new lt(t,this.map,
r,()=>n.clock.timeScale>0),this.nameTown(),e.listener={event:a=>this.takeEvent(a),mended:()=>this.startAfresh()},l("back").addEventListener("click",()=>this.choose(
void 0)),addEventListener("keydown",a=>this.takeKey(a)),this.refresh(),setInterval(()=>this.refresh(),Xe),this.poll(),setInterval(()=>document.hidden||void this.
poll(),Je)}api;link;atlas;map;people;person;talk;time;matches;scene;showTab=Q(["people","scene","usage","matches"],t=>{t==="scene"&&this.scene.markStale(),t==="\
usage"&&this.poll(),t==="matches"&&this.matches.poll()});isPolling=!1;worldDueAt=0;townHasChanged=!0;usageShown="";takeEvent(t){let{map:e}=this;this.townHasChanged=
!0,t.type==="npc_spoke"&&this.talk.takeReply(t),t.mapId===e.mapId&&/^(scene_|market_|task_|npc_snapshot)/.test(t.type)&&this.scene.markStale(),t.type==="npc_pla\
n_changed"&&t.npcId===this.person.npcId&&this.person.loadPlan(),t.type==="npc_conversation"&&e.speech.converse(t),t.type==="npc_spoke"&&(!t.private||t.targetUserId===
I)&&e.speech.say(t.npcId,t.text)}startAfresh(){this.link.town.npc(this.person.npcId??"")||this.choose(void 0),this.map.speech.clear(),this.map.setAtlas(this.atlas),
this.talk.startAfresh(),this.worldDueAt=0,this.poll()}choose(t){let e=this.person.npcId;this.map.choose(t),t!==e&&(this.person.open(t),this.talk.open(t),t===void 0&&
e!==void 0&&this.people.focus(e))}takeKey(t){if(!(t.ctrlKey||t.metaKey||t.altKey||t.isComposing||t.target instanceof HTMLInputElement&&t.key!=="Escape")&&!(t.key===
"Escape"&&t.repeat)){if(this.talk.takeKey(t))return t.preventDefault();(t.key==="Escape"||t.key==="/")&&this.choose(void 0),t.key==="/"&&(t.preventDefault(),this.
showTab("people"),l("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),this.talk.refresh(),this.townHasChanged&&(this.townHasChanged=!1,this.
people.refresh(),this.map.refreshSwitches())}async poll(){if(!this.isPolling){this.isPolling=!0;try{let t=await this.link.status();this.time.takeStatus(t),this.
scene.markStale();let e=JSON.stringify([t.model,t.plans,t.pendingPlans,t.fallbacks,t.storage]);e!==this.usageShown&&ne(l("usage"),t),this.usageShown=e,await this.
link.watch(Promise.all([this.person.loadPlan(),this.talk.poll()])),performance.now()>=this.worldDueAt&&await this.link.watch(this.loadWorld())}catch(t){if(!(t instanceof
f))throw t}finally{this.isPolling=!1}}}async loadWorld(){let t=performance.now(),e=await this.api.world(),s=JSON.stringify(e)===JSON.stringify(this.atlas.world);
this.worldDueAt=t+Math.min(Qe,Ye*(performance.now()-t)),!s&&(this.link.renew(),this.atlas=new G(e),this.map.setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){
let{name:t,language:e}=this.atlas.world;document.title=`${t} \xB7 world-npc`,y(l("town-name"),t);for(let s of document.querySelectorAll(".town-text"))s.setAttribute(
"lang",e)}};var Ze=1500,ts=2500,wt=class{constructor(t,e){this.api=t;this.onRefused=e;this.ready=new Promise(s=>this.onReady=s),this.feed=this.follow()}api;onRefused;town=new N;listener;ready;onReady=()=>{};feed;isBroken=!1;isSlow=!1;renew(){
this.isBroken||(this.feed.close(),this.feed=this.follow())}status(){return this.watch(this.feed.sync())}async watch(t){let e=i=>{this.isSlow=i,this.show()},s=setTimeout(
()=>e(!0),ts),n=await t.finally(()=>clearTimeout(s));return e(!1),n}follow(){let t=new K(this.api,{town:this.town});return t.on("event",e=>this.listener?.event(
e)),t.on("connected",()=>{this.isBroken&&this.listener?.mended(),this.isBroken=this.isSlow=!1,this.show(),this.onReady()}),t.on("disconnected",({error:e,willRetry:s})=>{
if(t.close(),this.isBroken=!0,this.show(),!s)return this.onRefused(e);setTimeout(()=>this.feed=this.follow(),Math.max(Ze,e.retryAfterMs??0))}),t}show(){y(l("lin\
k"),this.isBroken||this.isSlow?"The service is not answering. Trying again\u2026":"")}};function re(){let o=new URLSearchParams(location.hash.slice(1));if(!o.has("token"))return!1;for(let t of["token","time"])sessionStorage.setItem(t,o.get(t)??"");
return history.replaceState(null,"",location.pathname),!0}function Nt(o){let t=o?.code==="forbidden"?"it is not a backend's token":o?.message;l("app").hidden=!0,
l("sign-in").hidden=!1;let e=o?.code==="unauthenticated"?" If the service has printed a new link, open that.":"";y(l("sign-in-problem"),t?`The console could not\
 open: ${t}.${e}`:""),l("token").focus()}async function es(o){let t=new q({url:location.origin,token:o,testToken:sessionStorage.getItem("time")??"",fetch:(n,i)=>fetch(
n,{...i,keepalive:i?.method==="DELETE"})}),e=await t.world(),s=new wt(t,Nt);await s.ready,l("app").hidden=!1,new vt(t,s,e)}l("sign-in").addEventListener("submit",
o=>{o.preventDefault(),sessionStorage.setItem("token",l("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>re()&&
location.reload());re();var ie=sessionStorage.getItem("token");ie?es(ie).catch(o=>Nt(f.from(o))):Nt();
