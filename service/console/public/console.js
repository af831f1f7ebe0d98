// Made by "scripts/web bundle" from service/console/src. Do not edit.
var y=class r extends Error{constructor(e,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=e;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(e){return e instanceof r?e:new r("network",e instanceof Error?e.message:String(e),{cause:e})}};async function qt(r){return typeof r=="string"?r:r()}function kt(r,t){return r.code==="unauthenticated"?typeof t!="function":["forbidden","not_found","invalid_r\
equest"].includes(r.code)}function ht(r,t){let e=Number(t?.headers.get("Retry-After")),s={status:t?.status,retryAfterMs:e>0?e*1e3:void 0};try{let{error:n}=JSON.
parse(r);if(typeof n.code=="string")return new y(n.code,n.message,s)}catch{}return new y("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function Ft(r){
let t={};for(let e of r.split(`
`))e.startsWith("id: ")&&(t.id=e.slice(4)),e.startsWith("data: ")&&(t.data=e.slice(6));return t}var K=class{constructor(t){this.options=t}options;async text(t){
let e="";for await(let s of this.read(t))e+=s;return e}async json(t){let e=await this.text(t);return e===""?void 0:JSON.parse(e)}async*stream(t){let e="";for await(let s of this.
read({...t,headers:{Accept:"text/event-stream"}})){let n=(e+s).split(`

`);e=n.pop()??"",yield*n.map(Ft)}}async*read(t){let e=new AbortController,s=()=>e.abort(new y("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(t.waitMs??0),i=a=>{let c=setTimeout(()=>e.abort(new y("timeout","the service did not answer")),n);return a.finally(()=>clearTimeout(c))};t.signal?.aborted&&s(),
t.signal?.addEventListener("abort",s);let o=!1;try{let a=await i(this.send(t,e.signal));if(!a.ok)throw ht(await i(a.text()),a);let c=a.body?.getReader(),p=new TextDecoder;
for(;c;){let{done:h,value:u}=await i(c.read());if(h)break;yield p.decode(u,{stream:!0})}o=!0}catch(a){throw y.from(e.signal.aborted?e.signal.reason:a)}finally{t.
signal?.removeEventListener("abort",s),o||s()}}async send({method:t,path:e,query:s={},body:n,headers:i},o){let a=new URL(this.options.url.replace(/\/+$/,"")+e);
for(let[p,h]of Object.entries(s))h!==void 0&&a.searchParams.set(p,String(h));let c=await qt(this.options.token??"");return(this.options.fetch??fetch)(a,{method:t,
signal:o,body:n&&JSON.stringify(n),headers:{...c&&{Authorization:`Bearer ${c}`},...n&&{"Content-Type":"application/json"},...i}})}};var Bt=15e3,Kt=6e5;function m(r,...t){return"/world-npcs"+String.raw(r,...t.map(encodeURIComponent))}var j=class{constructor(t){this.options=t;this.http=new K(t)}options;http;health(){
return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(m`/status`)}world(){return this.get(m`/world`)}snapshot(t){
return this.get(m`/maps/${t}/snapshot`)}npcs(t={}){return this.get(m`/npcs`,t)}npc(t){return this.get(m`/npcs/${t}`)}plan(t){return this.get(m`/npcs/${t}/plan`)}events(t={}){
return this.http.json({method:"GET",path:m`/events`,query:t,waitMs:t.wait})}async*eventStream(t,e){let s=t.after,n={method:"GET",path:m`/events`,query:t,signal:e,
waitMs:Bt};for await(let{id:i,data:o}of this.http.stream(n)){if(o!==void 0&&i===void 0)throw ht(o);s=Number(i??s),yield{cursor:s,event:o===void 0?void 0:JSON.parse(
o)}}}place(t,e){return this.put(m`/residents/${t}/presence`,e)}placeMany(t){return this.post(m`/presence`,{residents:t})}leave(t){return this.delete(m`/residents/${t}/presence`)}async say(t,e,s){
let n=m`/npcs/${t}/interact`;if(!s)return this.post(n,e);for await(let{data:i}of this.http.stream({method:"POST",path:n,body:e})){if(i===void 0)continue;let o=JSON.
parse(i);if(o.type==="npc_speaking"&&s(o.delta),o.type==="npc_spoke")return o;if(o.type==="npc_interaction_error")throw new y(o.code,o.message)}throw new y("net\
work","the reply was cut short")}async sayLater(t,e){await this.post(m`/npcs/${t}/interact`,{...e,wait:!1})}press(t,e={}){return this.post(m`/npcs/${t}/interact`,
e)}choose(t,e){return this.post(m`/npcs/${t}/choose`,e)}endTalk(t,e){return this.delete(m`/npcs/${t}/interact`,{userId:e})}exportMemory(t){return this.get(m`/residents/${t}/memory`)}recall(t,e){
return this.get(m`/residents/${t}/memory`,e)}async eraseMemory(t,e="talk"){await this.delete(m`/residents/${t}/memory`,{scope:e})}notices(){return this.get(m`/notices`)}postNotice(t){
return this.post(m`/notices`,t)}liftNotice(t){return this.delete(m`/notices/${t}`)}sendOnErrand(t,e){return this.post(m`/npcs/${t}/errands`,e)}cancelErrand(t,e){
return this.delete(e?m`/npcs/${t}/errands/${e}`:m`/npcs/${t}/errands`)}setNpcPresence(t,e){return this.put(m`/npcs/${t}/presence`,e)}reload(){return this.post(m`/reload`,
{})}setClock(t){return this.post(m`/clock`,t)}testTime(t){let e={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:m`/test-time`,
body:t,headers:e,waitMs:Kt})}account(t){return this.get(m`/residents/${t}/account`)}changeAccount(t,e){return this.post(m`/residents/${t}/account`,e)}directors(t={}){
return this.get(m`/directors`,t)}putDirector(t,e={}){return this.put(m`/directors/${t}`,e)}tickDirector(t,e){return this.post(m`/directors/${t}/tick`,e)}director(t){
return this.get(m`/directors/${t}`)}directorHistory(t){return this.get(m`/directors/${t}/history`)}deleteDirector(t){return this.delete(m`/directors/${t}`)}waveSchedules(t={}){
return this.get(m`/waves`,t)}putWaves(t,e={}){return this.put(m`/waves/${t}`,e)}tickWaves(t,e){return this.post(m`/waves/${t}/tick`,e)}waves(t){return this.get(
m`/waves/${t}`)}deleteWaves(t){return this.delete(m`/waves/${t}`)}get(t,e){return this.http.json({method:"GET",path:t,query:e})}post(t,e){return this.http.json(
{method:"POST",path:t,body:e})}put(t,e){return this.http.json({method:"PUT",path:t,body:e})}delete(t,e){return this.http.json({method:"DELETE",path:t,query:e})}};var G=class{constructor(t=()=>performance.now()){this.localMs=t}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(t=this.now()){let e=this.day.reading+(t-this.day.world)*this.day.pace,
s=new Date(e).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(e-Date.parse(n))/6e4}}sync(t,e=0){this.anchor={world:t,local:this.localMs()-
e/2}}set(t,e,s=0){this.scale=e.timeScale;let n=e.paused?0:1440/e.dayLengthMinutes;this.day={world:t,reading:Date.parse(e.date)+e.timeMs,pace:n},this.sync(t,s)}witness(t){
t>this.now()&&this.sync(t)}};var z=class{constructor(t={}){this.options=t}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.connectedAt>
5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:t=250,maxMs:e=15e3}=this.options;return Math.min(e,t*2**this.failures++)*(.5+Math.random()/2)}};var U=class{listeners=new Map;on(t,e){let s=this.listeners.get(t)??new Set;return this.listeners.set(t,s.add(e)),()=>s.delete(e)}next(t,e=()=>!0){return new Promise(
s=>{let n=this.on(t,i=>{e(i)&&(n(),s(i))})})}emit(t,e){for(let s of[...this.listeners.get(t)??[]])try{s(e)}catch(n){queueMicrotask(()=>{throw n})}}relay(t){this.
emit(t.type,t)}};function Gt(r,t){let e=r.slice(1).map(([o,a],c)=>{let[p,h]=r[c]??[o,a];return{x:o,y:a,dx:o-p,dy:a-h,length:Math.hypot(o-p,a-h)}}),s=(1-t)*e.reduce((o,a)=>o+a.length,
0);for(let{x:o,y:a,dx:c,dy:p,length:h}of e.reverse()){if(h>0&&s<=h+1e-6){let u=s/h;return{x:o-c*u,y:a-p*u,progress:t,heading:Math.atan2(p,c)}}s-=h}let[n,i]=r[0]??
[0,0];return{x:n,y:i,progress:t}}function xt(r,t){let e=r.endsAt-r.startedAt,s=e>0?Math.min(1,Math.max(0,(t-r.startedAt)/e)):1;switch(r.kind){case"walk":return Gt(
r.path,s);case"transition":return{x:r.from.x,y:r.from.y,progress:s};case"perform":return{x:r.x,y:r.y,progress:s,heading:r.heading};default:return}}function Pt(r){let{npcId:t,name:e,role:s,meta:n,mapId:i,version:o,dailyGoal:a,planSource:c,activeAction:p,x:h,y:u}=r;return{npc:{npcId:t,name:e,role:s,meta:n,mapId:i,
version:o,dailyGoal:a,planSource:c,activeAction:p},x:h,y:u,ended:!1}}var V=class{constructor(t=new G){this.clock=t}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(t){return(t===void 0?this.mapIds():[t]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],n=>n.npc))}npc(t){return this.find(t)?.npc}pose(t,e=this.
clock.now()){let s=this.find(t);if(s)return(s.ended?void 0:xt(s.npc.activeAction,e))??{x:s.x,y:s.y,progress:1}}reset(t){let e=new Map(t.npcs.map(s=>[s.npcId,Pt(
s)]));this.maps.set(t.mapId,{seq:t.seq,entries:e}),this.clock.set(t.at,t)}forget(t){this.maps.delete(t)}apply(t){let e=this.maps.get(t.mapId);if(t.type==="npc_s\
napshot"&&(!e||t.seq>=e.seq))return this.reset(t),!0;if(!e||t.seq<=e.seq)return!1;e.seq=t.seq,this.clock.witness(t.at),t.type==="npc_entered"&&e.entries.set(t.npcId,
Pt(t.npc)),t.type==="npc_left"&&e.entries.delete(t.npcId);let s="npcId"in t?e.entries.get(t.npcId):void 0;return s&&(t.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:t.dailyGoal,planSource:t.planSource}:t.type==="npc_action_started"&&t.version>s.npc.version?(s.npc={...s.npc,version:t.version,activeAction:t.action},
s.ended=!1):t.type==="npc_action_completed"&&t.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:t.x,y:t.y,ended:!0})),!0}find(t){
let e;for(let{entries:s}of this.maps.values()){let n=s.get(t);n&&(!e||n.npc.version>e.npc.version)&&(e=n)}return e}};var zt=3e4,q=class extends U{constructor(e,s={}){super();this.api=e;this.options=s;this.cursor=s.after,this.backoff=new z(s.retry),this.follow()}api;options;town=new V;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;close(){
this.stop.abort(),clearTimeout(this.timer)}async sync(){let e=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-e),
s}async follow(){let e=new y("network","the event stream ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(i){e=y.from(i)}if(clearTimeout(
this.timer),this.stop.signal.aborted)return;let s=!kt(e,this.api.options.token),n=Math.max(this.backoff.nextMs(),e.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{
this.follow()},n)),e.code==="cursor_expired"?(this.cursor=void 0,this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:e,willRetry:s})}async takeSnapshots(){
let{mapId:e}=this.options,s=e===void 0?(await this.api.world()).maps.map(i=>i.id):[e],n=[];for(let i of s)n.push(await this.api.snapshot(i));for(let i of this.town.
mapIds())this.town.forget(i);for(let i of n)this.town.reset(i);this.cursor??=n[0]?.seq,this.needsSnapshots=!1;for(let i of n)this.deliver(i)}async stream(){let e={
after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:n,event:i}of this.api.eventStream(e,this.stop.signal)){if(this.stop.signal.aborted)return;
s||(s=!0,this.backoff.connected(),this.syncAfter(zt),this.emit("connected",void 0)),this.cursor=n,i&&(this.town.apply(i),this.deliver(i))}}syncAfter(e){this.timer=
setTimeout(()=>{this.syncAfter(e),this.sync().catch(()=>{})},e)}deliver(e){this.stop.signal.aborted||(this.emit("event",e),this.relay(e))}};var F=class{constructor(t){this.world=t;for(let e of t.maps)for(let{id:s,x:n,y:i}of e.nodes)this.nodes.set(s,{mapId:e.id,x:n,y:i});this.places=new Map(t.locations.
map(e=>[e.id,e]))}world;nodes=new Map;places;mapName(t){return this.world.maps.find(e=>e.id===t)?.name||t}spots(t){return t.nodes.flatMap(e=>{let s=this.nodes.get(
e);return s?[[s.x,s.y]]:[]})}doing({activeAction:t,mapId:e}){if(t.kind==="transition")return`Going through to ${this.mapName(t.to.mapId)}`;let s=t.errandId?" (a\
n errand)":"";if(t.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(e)}`;let n=this.places.get(t.locationId??"")?.name??this.mapName(e);return`${t.title||
"Standing"}${s} \xB7 ${n}`}},mt=["work","eat","social","leisure","rest","sleep","talk","walk"];function $({activeAction:r}){return r.kind==="perform"&&mt.includes(
r.activityKind)?r.activityKind:"walk"}function D(r){return/[\p{L}\p{N}]/u.exec(r)?.[0].toUpperCase()??"\u2022"}function l(r){let t=document.getElementById(r);if(!t)throw new Error(`the page has no #${r}`);return t}function d(r,t={},...e){let s=document.createElement(r);for(let[
n,i]of Object.entries(t))s.setAttribute(n,i);return v(s,...e),s}function v(r,...t){r.replaceChildren(...t.filter(e=>!!e))}function P(r,...t){let e=d("button",{type:"\
button"},...t);return e.addEventListener("click",r),e}function g(r,t){r&&r.textContent!==t&&(r.textContent=t)}function I(r,t){r.setAttribute("aria-pressed",String(
t))}function X(r,t,e){let s=d("span",{"data-kind":r,title:e});return s.style.width=`${t*100}%`,s}function J(r,t){let e=s=>{for(let n of r)l(n).hidden=n!==s,I(l(
`show-${n}`),n===s);t?.(s)};for(let s of r)l(`show-${s}`).addEventListener("click",()=>e(s));return e}var S=class{constructor(t){this.parent=t}parent;children=new Map;show(t,e,s,n){
let i=new Set(t.map(e));for(let[o,a]of this.children)!i.has(o)&&this.children.delete(o)&&a.remove();t.forEach((o,a)=>{let c=this.children.get(e(o))??s(o);this.children.
set(e(o),c);let p=this.parent.children[a]??null;p!==c&&this.parent.insertBefore(c,p),n(c,o)})}};function N(r){let[t,e]=r[0]??[0,0],s={left:t,top:e,right:t,bottom:e};for(let[n,i]of r)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
i),s.bottom=Math.max(s.bottom,i);return s}var C=class{taken=[];reserve(t,e,s,n){this.taken.push({left:t-s/2,right:t+s/2,top:e,bottom:e+n})}take(t,e,s,n){let i=this.
taken.every(o=>o.right<=t-s/2||o.left>=t+s/2||o.bottom<=e||o.top>=e+n);return i&&this.reserve(t,e,s,n),i}},Ut=4,Vt=1.3,St=36,Xt=5,Y=class{constructor(t,e){this.
element=t;this.on=e;new ResizeObserver(()=>{[this.width,this.height]=[t.clientWidth,t.clientHeight],this.fitted&&this.fit(),this.version++}).observe(t),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=N([]);fittedScale=1;fitted=!0;toScreen(t,e){return[(t-this.x)*this.scale+this.width/
2,(e-this.y)*this.scale+this.height/2]}shows([t,e],s){return t>-s&&e>-s&&t<this.width+s&&e<this.height+s}fit(){let{left:t,top:e,right:s,bottom:n}=this.bounds,i=Math.
min(60,this.width/20,this.height/12),o=(this.width-1.5*i)/(s-t+1),a=(this.height-St-2*i)/(n-e+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(o,a,Vt)),this.
lookAt((t+s)/2,(e+n)/2-St/2/this.scale),this.fitted=!0}lookAt(t,e,s=0){[this.x,this.y]=[t,e],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(t,e=this.
width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(Ut,Math.max(this.fittedScale/2,n*t));let i=1/n-1/this.scale;this.lookAt(this.x+(e-this.width/2)*i,
this.y+(s-this.height/2)*i)}pan(t,e){this.lookAt(this.x-t/this.scale,this.y-e/this.scale),this.on.pan()}within(t){let{left:e,top:s}=this.element.getBoundingClientRect();
return[t.clientX-e,t.clientY-s]}listenToPointers(){let t=new Map,e=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),
e=t.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener("pointermove",n=>{let[i,o]=[t.get(n.pointerId),this.within(n)],a=(p,h)=>Math.hypot(p[0]-
h[0],p[1]-h[1]);if(!i||!(e||=a(i,o)>Xt))return;let c=[...t].find(([p])=>p!==n.pointerId)?.[1];c?this.zoom(a(o,c)/(a(i,c)||1),...c):this.pan(o[0]-i[0],o[1]-i[1]),
t.set(n.pointerId,o)}),this.element.addEventListener("pointerup",n=>{t.delete(n.pointerId)&&!e&&this.on.tap(...this.within(n))}),this.element.addEventListener("\
pointercancel",n=>t.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.
element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let t={ArrowLeft:()=>this.pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.
pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(.7142857142857143),0:()=>this.fit()};this.element.addEventListener("keydown",e=>{let s=t[e.
key];!s||e.ctrlKey||e.metaKey||e.altKey||(e.preventDefault(),s())})}};var Q="Inter, system-ui, sans-serif";function ut(){let r=getComputedStyle(document.documentElement),t=new Map;return e=>(t.has(e)||t.set(e,r.getPropertyValue(`-\
-${e}`)),t.get(e)??"")}function Z(r,t){let e=r.getContext("2d");if(!e)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(t.width*devicePixelRatio),
Math.round(t.height*devicePixelRatio)];return(r.width!==s||r.height!==n)&&Object.assign(r,{width:s,height:n}),e.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),e.clearRect(0,0,t.width,t.height),Object.assign(e,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function _(r,t=new Path2D){return r.
forEach(([e,s],n)=>n===0?t.moveTo(e,s):t.lineTo(e,s)),t}function L([r,t],e,s=new Path2D){return s.moveTo(r+e,t),s.arc(r,t,e,0,2*Math.PI),s}function T(r,t,e,s){Object.
assign(r,{strokeStyle:e,lineWidth:s}).stroke(t)}function E(r,t,e){Object.assign(r,{fillStyle:e}).fill(t)}var Jt=150,Yt=6,Qt=8,tt=class{canvas=l("figures");captions=new S(l("tags"));sizes=new WeakMap;draw(t,e,s,n){let i=Z(this.canvas,s),o=t.length>Jt,a=o?3.5:Math.min(
15,Math.max(5.5,17*s.scale)),c=t.filter(f=>f.chosen),p=t.filter(f=>!f.chosen);for(let{npc:f,at:b}of c){let M=f.activeAction.kind==="walk"?f.activeAction.path:[];
i.setLineDash([.1,7]),T(i,_(M.map(pt=>s.toScreen(...pt))),n("accent"),3),i.setLineDash([]),T(i,L(b,a+4.5),n("ink"),1.5)}if(e){let f=L(s.toScreen(e.x,e.y),a*.6);
E(i,f,n("paper")),T(i,f,n("accent"),3)}i.font=`600 ${Math.round(a*1.05)}px ${Q}`;for(let{npc:f,pose:b,at:M}of[...p,...c])i.globalAlpha=f.activeAction.kind==="tr\
ansition"?1-b.progress*.8:1,o||E(i,L(M,a+1.75),n("paper")),E(i,L(M,a),n($(f))),i.fillStyle=n("paper"),a>=7&&i.fillText(D(f.name),M[0],M[1]+.5);i.globalAlpha=1;let h=[
...c,...p].filter(f=>f.says).slice(0,Qt),u=o||a<6&&t.length>Yt?c:[...c,...p],w=new C;if(!o)for(let{at:f}of t)w.reserve(f[0],f[1]-a,2*a,2*a);let k=new C;this.captions.
show([...u.map(f=>({figure:f,kind:"tag",text:f.npc.name})),...h.map(f=>({figure:f,kind:"bubble",text:f.says??""}))],({figure:f,kind:b})=>`${b} ${f.npc.npcId}`,({
figure:f,kind:b})=>d("div",{class:b,"data-npc":f.npc.npcId}),(f,b)=>this.place(f,b,a,s,b.kind==="tag"?w:k))}place(t,{figure:e,kind:s,text:n},i,o,a){let{width:c,
height:p}=this.measure(t,n),[h,u]=e.at,w;if(s==="bubble")h=Math.min(o.width-c/2-4,Math.max(c/2+4,h)),u=Math.max(p+4,u-i-11),t.style.setProperty("--tail",`${e.at[0]-
h}px`),w=a.take(h,u-p,c,p);else{t.classList.toggle("chosen",e.chosen);let k=i+(e.chosen?8:4),b=[[h,u+k],[h+k+c/2,u-p/2],[h-k-c/2,u-p/2]].find(([M,pt])=>a.take(M,
pt,c+2,p));[h,u]=b??[h,u+k],!b&&e.chosen&&a.reserve(h,u,c,p),w=b!==void 0||e.chosen}t.style.visibility=w?"":"hidden",t.style.transform=`translate(${Math.round(h)}\
px, ${Math.round(u)}px)`}measure(t,e){let s=this.sizes.get(t);return s?.text!==e&&(g(t,e),s={text:e,width:t.offsetWidth,height:t.offsetHeight},this.sizes.set(t,
s)),s}};var O=20,Zt=.4,Tt=18,te=1e3,ee=40,se=120,et=class{constructor(t,e,s,n){this.canvas=t;this.map=s;this.colour=n;let i=s.obstacles.map(o=>o.polygon);this.points=[...s.
nodes.map(({x:o,y:a})=>[o,a]),...i.flat()],this.blocks=i.map(o=>_([...o,...o.slice(0,1)])),this.traceLanes(e),this.findDoors(e),this.tracePlaces(e)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(t,e){let{x:s,y:n,scale:i,version:o}=t;if(this.drawn?.version===o)return;this.moved.version!==o&&(this.moved={version:o,at:e});let a=`${t.
width} ${t.height}`;if(this.isMesh&&this.drawn?.size===a&&e-this.moved.at<se){let p=i/this.drawn.scale,[h,u]=t.toScreen(this.drawn.x,this.drawn.y),[w,k]=[h-p*t.
width/2,u-p*t.height/2];this.canvas.style.transform=`translate(${w}px, ${k}px) scale(${p})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:i,version:o,
size:a};let c=Z(this.canvas,t);this.drawShapes(c,t),this.drawLabels(c,t)}get isMesh(){return this.map.edges.length>=te}traceLanes({world:t,nodes:e}){let s=new Set(
t.locations.flatMap(i=>i.nodes)),n=new Map;for(let i of this.map.edges.flat())n.set(i,(n.get(i)??0)+1);for(let i of this.map.edges){let o=this.isMesh||i.some(c=>s.
has(c)&&n.get(c)===1),a=i.flatMap(c=>e.get(c)??[]).map(({x:c,y:p})=>[c,p]);_(a,o?this.footpaths:this.lanes)}}findDoors(t){for(let{from:e,to:s}of t.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,i]=[t.nodes.get(e),t.nodes.get(s)];n?.mapId!==this.map.id||!i||(this.doors.push({at:[n.x,n.y],toMapId:i.mapId}),this.
labels.push({text:t.mapName(i.mapId),box:N([[n.x,n.y]]),kind:"door"}))}}tracePlaces(t){for(let e of t.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=t.
spots(e),n=N(s),[i,o]=[n.right-n.left+2*O,n.bottom-n.top+2*O];this.places.roundRect(n.left-O,n.top-O,i,o,O/2);for(let a of s)L(a,5,this.spots);this.labels.push(
{text:e.name,box:n,kind:e.tags.includes("private")?"private":"public"})}this.labels.sort((e,s)=>+(e.kind==="private")-+(s.kind==="private"))}drawShapes(t,e){let s=1/
e.scale;t.save(),t.translate(...e.toScreen(0,0)),t.scale(e.scale,e.scale),t.globalAlpha=.22,E(t,this.places,this.colour("place")),t.globalAlpha=1;for(let n of this.
blocks)T(t,n,this.colour("block-edge"),2*s);for(let n of this.blocks)E(t,n,this.colour("block"));T(t,this.lanes,this.colour("lane-edge"),Tt+2*s),T(t,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),T(t,this.lanes,this.colour("lane"),Tt),E(t,this.spots,this.colour("lane")),t.restore();
for(let n of this.doors){let[i,o]=e.toScreen(...n.at),a=_([[i+5,o+6],[i-5,o+6]]);a.arc(i,o-2,5,Math.PI,0),a.closePath(),T(t,a,this.colour("paper"),4),E(t,a,this.
colour("accent"))}}drawLabels(t,e){let s=new C;t.lineWidth=3;let n=e.scale<Zt;for(let{text:i,box:o,kind:a}of this.labels){let[c,p]=e.toScreen((o.left+o.right)/2,
o.top);if(!e.shows([c,p],100)||n&&a==="private")continue;let h=/\p{Script=Han}/u.test(i)?"":"italic";t.font=a==="door"?`600 11px ${Q}`:`${h} ${n?12:14}px ${this.
colour("serif")}`;let{width:u}=t.measureText(i),w=9+(a==="door"?8:Math.max(7,O*e.scale)),f=[0,6,12,18,24,30,36].map(b=>p-w-b).find(b=>this.isClear(t,e,c,b,u))??
p-w;s.take(c,f-10,u+12,20)&&(t.fillStyle=this.colour(a==="door"?"accent":"place-ink"),t.strokeStyle=this.colour(this.isBlocked(t,e,c,f)?"block":"ground"),t.strokeText(
i,c,f),t.fillText(i,c,f))}}isClear(t,e,s,n,i){let o=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(c=>this.isBlocked(t,e,s+c*i,n+a)));return new Set(o).size===1}isBlocked(t,e,s,n){
if(this.blocks.length>ee)return!1;let[i,o]=e.toScreen(0,0),a=devicePixelRatio/e.scale;return this.blocks.some(c=>t.isPointInPath(c,(s-i)*a,(n-o)*a))}};function Et(r){return Math.min(9e3,3e3+50*r.length)}var st=class{lines=new Map;say(t,e){let s=performance.now();this.lines.set(t,[{text:e,from:s,until:s+Et(e)}])}converse({
npcIds:t,lines:e}){let s=performance.now();for(let n of t)this.lines.set(n,[]);e.forEach(({npcId:n,text:i,delayMs:o},a)=>{let c=s+(e[a+1]?.delayMs??o+Et(i));this.
lines.get(n)?.push({text:i,from:s+o,until:c})})}clear(){this.lines.clear()}current(){let t=performance.now(),e=new Map;for(let[s,n]of this.lines){let i=n.find(({
until:a})=>a>t);if(i||this.lines.delete(s),!i||i.from>t)continue;let o=[...i.text];e.set(s,o.slice(0,160).join("")+(o.length>160?"\u2026":""))}return e}};var ne=20,Mt=.4,nt=class{constructor(t,e,s){this.atlas=t;this.town=e;this.onChoose=s;let n=l("map");this.camera=new Y(n,{tap:(a,c)=>this.tap([a,c]),pan:()=>this.
following=!1}),n.addEventListener("pointermove",a=>{n.classList.toggle("over-person",!!ft(this.figures,this.camera.within(a)))}),l("zoom-in").addEventListener("\
click",()=>this.camera.zoom(1.5)),l("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),l("zoom-fit").addEventListener("click",()=>this.camera.fit()),
v(l("legend"),...mt.map(a=>d("li",{"data-kind":a},a))),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=ut(),this.setAtlas(
this.atlas)});let i=[...t.world.maps].sort((a,c)=>e.npcs(c.id).length-e.npcs(a.id).length)[0];this.show(i?.id);let o=a=>{requestAnimationFrame(o),this.draw(a)};
requestAnimationFrame(o)}atlas;town;onChoose;speech=new st;visitor;camera;layer=new tt;switches=new S(l("maps"));colour=ut();ground;figures=[];chosenId;following=!1;lastDrawn="";setAtlas(t){
this.atlas=t,this.show(this.ground?.map.id)}choose(t){this.chosenId=t,this.following=!0;let[e,s]=[this.town.npc(t??""),this.town.pose(t??"")];!e||!s||(e.mapId!==
this.ground?.map.id&&this.show(e.mapId),this.camera.scale<Mt&&this.camera.lookAt(s.x,s.y,1.5*Mt))}showPlace(t){this.visit(t.mapId);let{left:e,top:s,right:n,bottom:i}=N(
this.atlas.spots(t));this.camera.lookAt((e+n)/2,(s+i)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,t=>`${t.id} ${t.name}`,t=>P(()=>this.visit(
t.id),this.atlas.mapName(t.id),d("span",{title:"People here"})),(t,e)=>{I(t,e.id===this.ground?.map.id),g(t.lastElementChild,String(this.town.npcs(e.id).length))})}visit(t){
this.following=!1,this.show(t)}show(t){let{maps:e}=this.atlas.world,s=e.find(({id:o})=>o===t)??e[0];if(!s)return;let n=s.id!==this.ground?.map.id;this.ground=new et(
l("ground"),this.atlas,s,this.colour);let i=this.town.npcs(s.id).flatMap(o=>this.town.pose(o.npcId)??[]);this.camera.bounds=N([...this.ground.points,...i.map(({
x:o,y:a})=>[o,a])]),n&&this.camera.fit(),this.lastDrawn="",this.refreshSwitches()}tap(t){let e=ft(this.figures,t);if(e)return this.onChoose(e.npc.npcId);let s=(this.
ground?.doors??[]).map(i=>({...i,at:this.camera.toScreen(...i.at)})),n=ft(s,t);n&&this.visit(n.toMapId)}follow(){let[t,e]=[this.town.npc(this.chosenId??""),this.
town.pose(this.chosenId??"")];!t||!e||(t.mapId!==this.ground?.map.id&&this.show(t.mapId),this.camera.shows(this.camera.toScreen(e.x,e.y),-24)||this.camera.lookAt(
e.x,e.y))}draw(t){this.following&&this.follow();let{camera:e,ground:s,town:n}=this;if(!s||e.width===0)return;s.update(e,t);let[i,o]=[n.clock.now(),this.speech.current()];
this.figures=n.npcs(s.map.id).flatMap(p=>{let h=n.pose(p.npcId,i),u=h&&e.toScreen(h.x,h.y);return!u||!e.shows(u,10)?[]:[{npc:p,pose:h,at:u,chosen:p.npcId===this.
chosenId,says:o.get(p.npcId)}]});let a=this.figures.map(({npc:p,pose:h})=>p.version+(p.activeAction.kind==="perform"?"":`:${h.progress}`)),c=JSON.stringify([e.version,
this.chosenId,this.visitor,[...o],a]);c!==this.lastDrawn&&(this.lastDrawn=c,this.layer.draw(this.figures,this.visitor?.mapId===s.map.id?this.visitor:void 0,e,this.
colour))}};function ft(r,[t,e]){let s=({at:n})=>Math.hypot(n[0]-t,n[1]-e);return r.filter(n=>s(n)<ne).sort((n,i)=>s(n)-s(i))[0]}var W={build_up:{label:"Build-up",colour:"work"},sustain:{label:"Sustain",colour:"social"},fade:{label:"Fade",colour:"eat"},relax:{label:"Relax",colour:"leisure"}},
x={left:40,right:14,top:26,bottom:26},At=40,ie=.38,re=30;function H(r,t,e=""){let s=document.createElementNS("http://www.w3.org/2000/svg",r);for(let[n,i]of Object.
entries(t))s.setAttribute(n,String(i));return s.textContent=e,s}function yt(r){return`${Math.floor(r/60)}:${String(Math.floor(r%60)).padStart(2,"0")}`}function It(r,t){
let e=Math.max(...t);return t.find(s=>s>=r)??Math.ceil(r/e)*e}var gt=class{constructor(t,{width:e,height:s}){this.samples=t;this.start=t[0]?.time??0,this.span=Math.
max((t.at(-1)?.time??0)-this.start,re),this.right=Math.max(e-x.right,x.left+1);let n=Math.max(s-x.top-x.bottom-At,0),i=Math.max(1,...t.map(({target:o,enemies:a})=>Math.
max(o,a)));this.stress={top:x.top,height:n*ie,most:1},this.heads={top:x.top+this.stress.height+At,height:n-this.stress.height,most:4*It(i*1.05/4,[1,2,3,4,5,6,8,
10,15,20,25])}}samples;start;span;right;stress;heads;shapes(){return[...this.frame(this.stress,"Stress"),...this.frame(this.heads,"Enemies"),...this.times(),this.
line(this.stress,"stress"),this.line(this.heads,"enemies"),this.line(this.heads,"target")]}x(t){return x.left+(t-this.start)/this.span*(this.right-x.left)}frame({
top:t,height:e,most:s},n){let i=this.samples.filter(({phase:c},p)=>c!==this.samples[p-1]?.phase),o=i.map(({time:c,phase:p},h)=>{let u=(i[h+1]??this.samples.at(-1))?.
time??c,[w,k]=[this.x(c),this.x(u)-this.x(c)];return H("rect",{x:w,y:t,width:k,height:e,"data-kind":W[p].colour,"data-phase":p})}),a=(e<100?[0,.5,1]:[0,.25,.5,.75,
1]).flatMap(c=>{let p=t+e*(1-c);return[H("line",{x1:x.left,x2:this.right,y1:p,y2:p}),H("text",{x:x.left-7,y:p+4,"text-anchor":"end"},String(s*c))]});return[...o,
...a,H("text",{x:x.left,y:t-9,class:"title"},n)]}times(){let t=It(this.span*70/(this.right-x.left),[5,10,15,30,60]),e=this.heads.top+this.heads.height+18,s=[];for(let n=Math.
ceil(this.start/t)*t;n<=this.start+this.span;n+=t)s.push(H("text",{x:this.x(n),y:e,"text-anchor":"middle"},yt(n)));return s}line({top:t,height:e,most:s},n){let i=this.
samples.map(o=>[this.x(o.time),t+e*(1-o[n]/s)].map(a=>a.toFixed(1)).join());return H("polyline",{points:i.join(" "),"data-series":n})}};function wt(r,t){v(r,...new gt(
t,r.getBoundingClientRect()).shapes())}var oe=1e3,Ct=1e3;function ae({phase:r,time:t,playerCount:e}){return`${W[r].label} \xB7 ${yt(t)} \xB7 ${e} ${e===1?"player":"players"}`}var it=class{constructor(t){
this.api=t;let e=Object.values(W).map(({label:s,colour:n})=>d("li",{"data-kind":n},s));l("plot-keys").prepend(...e),new ResizeObserver(()=>wt(l("plot"),this.samples)).
observe(l("match")),setInterval(()=>document.hidden||void this.poll(),oe)}api;rows=new S(l("match-list"));chosen;samples=[];asking=!1;async poll(){if(this.asking||
l("matches").hidden)return;this.asking=!0;let t=this.chosen;try{let{directors:e,next:s}=await this.api.directors({limit:Ct}),n=e.find(({id:o})=>o===t)??e[0];this.
samples=n?(await this.api.directorHistory(n.id)).samples:[],this.showList(e,n),this.showMatch(n);let i=s===null?"":`Only the first ${Ct} are listed.`;g(l("match\
-note"),n?i:"No director is running. A game starts one with PUT /directors/{id}."),this.chosen===t&&(this.chosen=n?.id)}catch(e){if(!(e instanceof y))throw e}finally{
this.asking=!1}}showList(t,e){let s=n=>{this.chosen=n,this.poll()};this.rows.show(t,({id:n})=>n,({id:n})=>P(()=>s(n),d("strong",{},n),d("small")),(n,i)=>{n.dataset.
kind=W[i.phase].colour,I(n,i===e),g(n.lastElementChild,ae(i))})}showMatch(t){if(l("match").hidden=!t,!t)return;let e=(s,n)=>d("li",{},d("b",{},String(n)),s);g(l(
"match-name"),t.id),v(l("match-figures"),e("Phase",W[t.phase].label),e("Stress",t.stress.toFixed(2)),e("Target",t.target),e("Living",t.enemies)),wt(l("plot"),this.
samples)}};var vt=100;function Nt(r){return r.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var rt=class{constructor(t,e,s){this.atlas=t;this.town=e;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=l(
"search");list=new S(l("results"));order=new Intl.Collator;rows=[];focus(t){let e=this.rows.findIndex(s=>s.key===`npc ${t}`);(l("results").querySelectorAll("but\
ton")[e]??this.search).focus()}refresh(){let t=Nt(this.search.value.trim()),e=o=>Nt(`${o.name} ${o.aside} ${o.key.replace(/^\w+/,"")}`).includes(t),s=t?[...this.
npcRows(),...this.placeRows()].filter(e):this.npcRows();this.rows=s.slice(0,vt),this.list.show(this.rows,o=>o.key,ce,le);let n=s.length>vt?`${s.length-vt} more.\
 Search to find them.`:"",i=t?"Nobody and no place by that name.":"Nobody is in town.";g(l("results-note"),s.length===0?i:n)}npcRows(){return this.town.npcs().sort(
(e,s)=>this.order.compare(e.name,s.name)).map(e=>({key:`npc ${e.npcId}`,name:e.name,aside:e.role,detail:this.atlas().doing(e),kind:$(e),open:()=>this.on.npc(e.npcId)}))}placeRows(){
return this.atlas().world.locations.map(t=>({key:`place ${t.id}`,name:t.name,aside:t.open?.join("\u2013")??"",detail:t.description||this.atlas().mapName(t.mapId),
kind:"place",open:()=>this.on.place(t)}))}};function ce(r){let t=d("div",{},d("p",{},d("strong"),d("small")),d("p",{class:"note"}));return d("li",{},P(r.open,d(
"span",{class:"badge","aria-hidden":"true"}),t))}function le(r,t){r.querySelector(".badge")?.setAttribute("data-kind",t.kind),g(r.querySelector(".badge"),D(t.name)),
g(r.querySelector("strong"),t.name),g(r.querySelector("small"),t.aside),g(r.querySelector(".note"),t.detail)}var de={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",cancelled:"the call was cancelled"};function B(r){return de[r]??`the service gave the reason "${r}"`}function Lt(r){return r.planSource===
"model"?["Planned by the model","Talk and notices can still change what is to come."]:r.planSource==="program"?["Run by a program","Its script decides what happ\
ens next."]:["The usual routine",`This day comes from the world file${r.fallbackReason?`, because ${B(r.fallbackReason)}`:""}.`]}var Rt=1440;function ot(r){return Number(r.slice(0,2))*60+Number(r.slice(3))}function pe(r,t){let e=d("span",{class:"needle"});e.style.left=`${100*t/Rt}%`;let s=r.
map(({kind:i,start:o,end:a,title:c})=>X(i,(ot(a)-ot(o))/Rt,`${o}\u2013${a} ${c}`)),n=["0","6","12","18","24"].map(i=>d("span",{},i));return d("div",{"aria-hidde\
n":"true"},d("div",{class:"bar"},...s,e),d("div",{class:"hours"},...n))}function he({kind:r,start:t,end:e,title:s,locationName:n},i){let o=ot(e)<=i?{class:"past"}:
ot(t)<=i?{"aria-current":"time"}:{},a=d("span",{class:"key","data-kind":r,title:r});return d("li",o,d("time",{},t),a,d("span",{},s),d("small",{},n))}function $t(r,t,e){
let[s,n]=Lt(t),i=t.planSource!=="program";v(r,t.dailyGoal&&d("h3",{},"Today's goal"),d("p",{class:"goal"},t.dailyGoal),d("p",{class:"card"},d("strong",{},s),n),
i&&d("h3",{},"The day"),i&&pe(t.activities,e),i&&d("ol",{class:"timeline"},...t.activities.map(o=>he(o,e))))}var at=class{constructor(t,e,s){this.api=t;this.atlas=e;this.town=s;J(["day","talk"])}api;atlas;town;npcId;plan;shown="";open(t){this.npcId=t,this.plan=void 0,this.
shown="",l("person").hidden=t===void 0,l("overview").hidden=t!==void 0,v(l("day")),this.refresh(),l("person-name").focus(),this.loadPlan()}async loadPlan(){let t=this.
town.npc(this.npcId??"");if(t)try{let e=await this.api.plan(t.npcId);if(t.npcId!==this.npcId)return;this.plan=e,this.refresh()}catch(e){if(t.npcId!==this.npcId||
this.plan)return;v(l("day"),d("p",{class:"problem"},`No plan to show: ${y.from(e).message}.`))}}refresh(){let t=this.town.npc(this.npcId??"");if(g(l("person-doi\
ng"),t?this.atlas().doing(t):"Away from town"),!t)return;g(l("person-name"),t.name),g(l("person-role"),t.role),g(l("person-badge"),D(t.name)),l("person-badge").
dataset.kind=$(t);let e=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,e]);this.plan&&s!==this.shown&&$t(l("day"),this.plan,e),this.shown=
s}};var A="console-visitor",Dt=-1,_t=0,ct=class{constructor(t,e,s,n){this.api=t;this.town=e;this.map=s;this.reach=n;l("composer").addEventListener("submit",i=>{i.preventDefault(),
this.say(this.message.value.trim())}),l("press").addEventListener("click",()=>this.press()),addEventListener("pagehide",()=>this.map.visitor&&void this.api.leave(
A))}api;town;map;reach;message=l("message");transcripts=new Map;npcId;dialog;queue=Promise.resolve();open(t){this.enqueue(async()=>{this.map.visitor&&(this.map.
visitor=void 0,await this.api.leave(A))}),this.npcId=t,this.showDialog(void 0);let e=this.town.npc(t??"")?.name,s=d("p",{class:"note"},`You walk up to ${e} as a\
 resident. Say something, or choose Interact to do what a player's key would.`);v(l("transcript"),s,...this.transcripts.get(t??"")??[])}takeKey(t){let{dialog:e}=this;
if(!e||l("talk").hidden)return!1;if(t==="Escape")this.choose(e,Dt);else if(/^[1-9]$/.test(t)&&Number(t)<=e.choices.length)this.choose(e,Number(t));else if(t==="\
1"&&e.choices.length===0)this.choose(e,_t);else return!1;return!0}takeClosing(t){let{dialog:e}=this;!t.closed||t.targetUserId!==A||!e||t.seq<e.seq||(this.showDialog(
void 0),this.add(e.npcId,"note","The conversation was cut short."))}say(t){t!==""&&(this.message.value="",this.enqueue(async e=>{this.add(e,"said mine",t);let s=this.
add(e,"said waiting","\u2026"),n="";try{let i=await this.api.say(e,{...this.approach(e),message:t},o=>{s.textContent=n+=o,this.map.speech.say(e,n),this.scrollDown()});
Object.assign(s,{className:"said",textContent:i.text}),this.explain(i)}catch(i){throw s.hidden=!0,this.message.value||=t,i}}))}press(){this.enqueue(async t=>{let e=await this.
api.press(t,this.approach(t));if(e?.type==="npc_dialog")return this.step(e);e?this.add(t,"said",e.text):this.add(t,"note","No scripted line here. Try saying som\
ething.")})}choose(t,e){t===this.dialog&&(this.dialog=void 0,this.enqueue(async s=>{let n=t.choices[e-1];n&&this.add(s,"said mine",n.text);try{await this.step(await this.
api.choose(s,{userId:A,choice:e,entered:t.entered}))}finally{this.dialog||this.showDialog(void 0)}}))}async step(t){if(t.closed)return;t.npcId===this.npcId&&this.
showDialog(t),this.add(t.npcId,"said",t.line??"");let{credits:e,goods:s}=await this.api.account(A),n=Object.entries(s).flatMap(([i,o])=>o>0?[`${o} \xD7 ${i}`]:[]);
g(l("purse"),[`You have ${e} credits`,...n].join(" \xB7 ")),this.scrollDown()}showDialog(t){let e=l("talk").contains(document.activeElement);this.dialog=t;let s=(i,o,a)=>t&&
P(()=>this.choose(t,a),d("kbd",{},i),o),n=t?.choices.map(({text:i},o)=>s(String(o+1),i,o+1))??[];v(l("choices"),...n.length>0?[...n,s("Esc","Walk away",Dt)]:[s(
"1","Leave",_t)]),e&&(l("choices").querySelector("button")??l("press")).focus()}explain({npcId:t,fallbackReason:e}){e&&this.add(t,"note",`A stock line, because ${B(
e)}.`),this.scrollDown()}approach(t){let[e,s]=[this.town.npc(t),this.town.pose(t)];if(!e||!s)throw new y("not_found","they are away from town");this.map.visitor=
{mapId:e.mapId,x:s.x-Math.min(40,this.reach()/2),y:s.y};let n=l("visitor-name").value.trim()||void 0,i=l("private").checked||void 0;return{userId:A,presence:{...this.
map.visitor,name:n},private:i}}enqueue(t){let e=this.npcId??"";this.queue=this.queue.then(()=>t(e)).catch(s=>{this.add(e,"note problem",`That did not work: ${y.
from(s).message}.`)})}add(t,e,s){let n=d("p",{class:e},s);return this.transcripts.set(t,[...this.transcripts.get(t)??[],n]),t===this.npcId&&l("transcript").append(
n),this.scrollDown(),n}scrollDown(){l("transcript").scrollTop=l("transcript").scrollHeight}};var me=[0,1,10,60,600],lt=class{constructor(t,e,s){this.api=t;this.clock=e;this.on=s;let n=P(()=>this.send({advanceMs:this.hourMs}),"+1 h");v(l("time-controls"),
...this.scales.map(({element:i})=>i),n)}api;clock;on;scales=me.map(t=>({timeScale:t,element:P(()=>this.send({timeScale:t}),t===0?"Pause":`${t}\xD7`)}));dates=new Intl.
DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"short",timeZone:"UTC"});hourMs=0;takeStatus(t){l("time-controls").hidden=t.env!=="development"||!this.
api.options.testToken,this.hourMs=Math.round(t.dayLengthMinutes*6e4/24)}refresh(){let{date:t,time:e}=this.clock.calendar();g(l("date"),this.dates.format(Date.parse(
t))),g(l("time"),e);for(let{timeScale:s,element:n}of this.scales)I(n,s===this.clock.timeScale)}send(t){let e=s=>{this.clock.set(s.now,s),t.advanceMs&&this.on.skipped(),
this.refresh()};this.api.testTime(t).then(e,s=>this.on.failed(s))}};var Ot={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function R(r,t){return d("li",{},d("span",{},r),d("b",{},t.toLocaleString(
"en")))}function ue({plannerConfigured:r,model:t}){let e=(n,i)=>d("p",{class:"card"},d("strong",{},n),i);if(!r)return e("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${t.missingSettings.join(", ")}.`);let s=t.lastError?`The last error was: ${t.lastError}`:"No call has failed.";return e(
t.paused?"Calls to the model are paused":"A model is set up",s)}function Ht(r,t){let{tokensToday:e,dailyTokenBudget:s,tokensByPurpose:n}=t.model,i=Object.entries(
Ot).map(([u,w])=>({...w,tokens:n[u]})),o=Math.max(s,e,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=i.map(({colour:u,tokens:w,label:k})=>X(u,w/o,k)),
p=i.map(({colour:u,tokens:w,label:k})=>R(d("span",{class:"key","data-kind":u},k),w)),h=t.fallbacks.map(({purpose:u,reason:w,count:k})=>R(`${Ot[u].label}: ${B(w)}`,
k));v(r,ue(t),!t.storage.ok&&d("p",{class:"problem"},`The state file cannot be written: ${t.storage.lastError}`),d("h3",{},"Tokens today"),d("p",{class:"figure"},
d("strong",{},e.toLocaleString("en")),a),d("div",{class:"bar budget","aria-hidden":"true"},...c),d("ul",{class:"facts"},...p),d("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),d("h3",{},"Work"),d("ul",{class:"facts"},R("Days planned by the model",t.plans.model),R("Days from the routine",t.
plans.fallback),R("Plans waiting",t.pendingPlans),R("Calls",t.model.calls),R("Failed calls",t.model.failures)),h.length>0&&d("h3",{},"Fallbacks"),d("ul",{class:"\
facts"},...h))}var fe=250,ge=3e3,dt=class{constructor(t,e,s){this.api=t;this.feed=e;let{town:n}=e,i=()=>this.atlas;this.atlas=new F(s),this.map=new nt(this.atlas,n,o=>this.choose(
o)),this.people=new rt(i,n,{npc:o=>this.choose(o),place:o=>this.map.showPlace(o)}),this.person=new at(t,i,n),this.talk=new ct(t,n,this.map,()=>this.atlas.world.
interactRadius),this.time=new lt(t,n.clock,{skipped:()=>this.map.speech.clear(),failed:o=>g(l("link"),`Time did not change: ${y.from(o).message}`)}),this.matches=
new it(t),this.nameTown(),this.listenToTown(),l("back").addEventListener("click",()=>this.choose(void 0)),addEventListener("keydown",o=>this.takeKey(o)),this.refresh(),
setInterval(()=>this.refresh(),fe),this.poll(),setInterval(()=>document.hidden||void this.poll(),ge)}api;feed;atlas;map;people;person;talk;time;matches;showTab=J(
["people","usage","matches"],t=>{t==="usage"&&this.poll(),t==="matches"&&this.matches.poll()});worldMayHaveChanged=!1;townHasChanged=!0;usageShown="";listenToTown(){
let{feed:t,map:e}=this;t.on("event",()=>this.townHasChanged=!0),t.on("npc_snapshot",()=>this.worldMayHaveChanged=!0),t.on("npc_plan_changed",({npcId:s})=>s===this.
person.npcId&&void this.person.loadPlan()),t.on("npc_conversation",s=>e.speech.converse(s)),t.on("npc_dialog",s=>this.talk.takeClosing(s)),t.on("npc_spoke",s=>{
(!s.private||s.targetUserId===A)&&e.speech.say(s.npcId,s.text)}),t.on("disconnected",()=>g(l("link"),"The service is not answering. Trying again\u2026")),t.on("\
connected",()=>g(l("link"),""))}choose(t){let e=this.person.npcId;this.map.choose(t),t!==e&&(this.person.open(t),this.talk.open(t),t===void 0&&e!==void 0&&this.
people.focus(e))}takeKey(t){if(!(t.ctrlKey||t.metaKey||t.altKey||t.isComposing||t.target instanceof HTMLInputElement&&t.key!=="Escape")){if(this.talk.takeKey(t.
key))return t.preventDefault();(t.key==="Escape"||t.key==="/")&&this.choose(void 0),t.key==="/"&&(t.preventDefault(),this.showTab("people"),l("search").select())}}refresh(){
this.time.refresh(),this.person.refresh(),this.townHasChanged&&(this.townHasChanged=!1,this.people.refresh(),this.map.refreshSwitches())}async poll(){try{let t=await this.
feed.sync();this.time.takeStatus(t);let e=JSON.stringify([t.model,t.plans,t.pendingPlans,t.fallbacks,t.storage]);e!==this.usageShown&&Ht(l("usage"),t),this.usageShown=
e,await this.person.loadPlan(),this.worldMayHaveChanged&&this.takeWorld(await this.api.world())}catch(t){if(!(t instanceof y))throw t}}takeWorld(t){this.worldMayHaveChanged=
!1,JSON.stringify(t)!==JSON.stringify(this.atlas.world)&&(this.atlas=new F(t),this.map.setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){let{
name:t,language:e}=this.atlas.world;document.title=`${t} \xB7 world-npc`,g(l("town-name"),t);for(let s of document.querySelectorAll(".town-text"))s.setAttribute(
"lang",e)}};function jt(){let r=new URLSearchParams(location.hash.slice(1));if(!r.has("token"))return!1;for(let t of["token","time"])sessionStorage.setItem(t,r.get(t)??"");
return history.replaceState(null,"",location.pathname),!0}function bt(r){let t=r?.code==="forbidden"?"it is not a backend's token":r?.message;l("app").hidden=!0,
l("sign-in").hidden=!1,g(l("sign-in-problem"),t?`The console could not open: ${t}.`:""),l("token").focus()}async function ye(r){let t=new j({url:location.origin,
token:r,testToken:sessionStorage.getItem("time")??"",fetch:(n,i)=>fetch(n,{...i,keepalive:i?.method==="DELETE"})}),e=await t.world(),s=new q(t,{retry:{maxMs:3e3}});
s.on("disconnected",({error:n,willRetry:i})=>i||bt(n)),await s.next("connected"),l("app").hidden=!1,new dt(t,s,e)}l("sign-in").addEventListener("submit",r=>{r.preventDefault(),
sessionStorage.setItem("token",l("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>jt()&&location.reload());
jt();var Wt=sessionStorage.getItem("token");Wt?ye(Wt).catch(r=>bt(y.from(r))):bt();
