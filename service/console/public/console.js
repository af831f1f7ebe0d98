// Made by "scripts/web bundle" from service/console/src. Do not edit.
var y=class i extends Error{constructor(e,s,n={}){super(s,"cause"in n?{cause:n.cause}:{});this.code=e;this.status=n.status,this.retryAfterMs=n.retryAfterMs}code;name="\
WorldNpcError";status;retryAfterMs;static from(e){return e instanceof i?e:new i("network",e instanceof Error?e.message:String(e),{cause:e})}};async function Nt(i){return typeof i=="string"?i:i()}function ut(i,t){return i.code==="unauthenticated"?typeof t!="function":["forbidden","not_found","invalid_r\
equest"].includes(i.code)}function ct(i,t){let e=Number(t?.headers.get("Retry-After")),s={status:t?.status,retryAfterMs:e>0?e*1e3:void 0};try{let{error:n}=JSON.
parse(i);if(typeof n.code=="string")return new y(n.code,n.message,s)}catch{}return new y("network",`HTTP ${s.status??"error"} did not come from world-npc`,s)}function Lt(i){
let t={};for(let e of i.split(`
`))e.startsWith("id: ")&&(t.id=e.slice(4)),e.startsWith("data: ")&&(t.data=e.slice(6));return t}var q=class{constructor(t){this.options=t}options;async text(t){
let e="";for await(let s of this.read(t))e+=s;return e}async json(t){let e=await this.text(t);return e===""?void 0:JSON.parse(e)}async*stream(t){let e="";for await(let s of this.
read({...t,headers:{Accept:"text/event-stream"}})){let n=(e+s).split(`

`);e=n.pop()??"",yield*n.map(Lt)}}async*read(t){let e=new AbortController,s=()=>e.abort(new y("closed","the call was cancelled")),n=(this.options.timeoutMs??3e4)+
(t.waitMs??0),o=a=>{let c=setTimeout(()=>e.abort(new y("timeout","the service did not answer")),n);return a.finally(()=>clearTimeout(c))};t.signal?.aborted&&s(),
t.signal?.addEventListener("abort",s);let r=!1;try{let a=await o(this.send(t,e.signal));if(!a.ok)throw ct(await o(a.text()),a);let c=a.body?.getReader(),p=new TextDecoder;
for(;c;){let{done:h,value:m}=await o(c.read());if(h)break;yield p.decode(m,{stream:!0})}r=!0}catch(a){throw y.from(e.signal.aborted?e.signal.reason:a)}finally{t.
signal?.removeEventListener("abort",s),r||s()}}async send({method:t,path:e,query:s={},body:n,headers:o},r){let a=new URL(this.options.url.replace(/\/+$/,"")+e);
for(let[p,h]of Object.entries(s))h!==void 0&&a.searchParams.set(p,String(h));let c=await Nt(this.options.token??"");return(this.options.fetch??fetch)(a,{method:t,
signal:r,body:n&&JSON.stringify(n),headers:{...c&&{Authorization:`Bearer ${c}`},...n&&{"Content-Type":"application/json"},...o}})}};var Rt=15e3,$t=6e5;function f(i,...t){return"/world-npcs"+String.raw(i,...t.map(encodeURIComponent))}var D=class{constructor(t){this.options=t;this.http=new q(t)}options;http;health(){
return this.get("/healthz")}metrics(){return this.http.text({method:"GET",path:"/metrics"})}status(){return this.get(f`/status`)}world(){return this.get(f`/world`)}snapshot(t){
return this.get(f`/maps/${t}/snapshot`)}npcs(t={}){return this.get(f`/npcs`,t)}npc(t){return this.get(f`/npcs/${t}`)}plan(t){return this.get(f`/npcs/${t}/plan`)}events(t={}){
return this.http.json({method:"GET",path:f`/events`,query:t,waitMs:t.wait})}async*eventStream(t,e){let s=t.after,n={method:"GET",path:f`/events`,query:t,signal:e,
waitMs:Rt};for await(let{id:o,data:r}of this.http.stream(n)){if(r!==void 0&&o===void 0)throw ct(r);s=Number(o??s),yield{cursor:s,event:r===void 0?void 0:JSON.parse(
r)}}}place(t,e){return this.put(f`/residents/${t}/presence`,e)}placeMany(t){return this.post(f`/presence`,{residents:t})}leave(t){return this.delete(f`/residents/${t}/presence`)}async say(t,e,s){
let n=f`/npcs/${t}/interact`;if(!s)return this.post(n,e);for await(let{data:o}of this.http.stream({method:"POST",path:n,body:e})){if(o===void 0)continue;let r=JSON.
parse(o);if(r.type==="npc_speaking"&&s(r.delta),r.type==="npc_spoke")return r;if(r.type==="npc_interaction_error")throw new y(r.code,r.message)}throw new y("net\
work","the reply was cut short")}async sayLater(t,e){await this.post(f`/npcs/${t}/interact`,{...e,wait:!1})}press(t,e={}){return this.post(f`/npcs/${t}/interact`,
e)}choose(t,e){return this.post(f`/npcs/${t}/choose`,e)}endTalk(t,e){return this.delete(f`/npcs/${t}/interact`,{userId:e})}exportMemory(t){return this.get(f`/residents/${t}/memory`)}recall(t,e){
return this.get(f`/residents/${t}/memory`,e)}async eraseMemory(t,e="talk"){await this.delete(f`/residents/${t}/memory`,{scope:e})}notices(){return this.get(f`/notices`)}postNotice(t){
return this.post(f`/notices`,t)}liftNotice(t){return this.delete(f`/notices/${t}`)}sendOnErrand(t,e){return this.post(f`/npcs/${t}/errands`,e)}cancelErrand(t,e){
return this.delete(e?f`/npcs/${t}/errands/${e}`:f`/npcs/${t}/errands`)}setNpcPresence(t,e){return this.put(f`/npcs/${t}/presence`,e)}reload(){return this.post(f`/reload`,
{})}setClock(t){return this.post(f`/clock`,t)}testTime(t){let e={"x-world-npc-test-token":this.options.testToken??""};return this.http.json({method:"POST",path:f`/test-time`,
body:t,headers:e,waitMs:$t})}account(t){return this.get(f`/residents/${t}/account`)}changeAccount(t,e){return this.post(f`/residents/${t}/account`,e)}get(t,e){return this.
http.json({method:"GET",path:t,query:e})}post(t,e){return this.http.json({method:"POST",path:t,body:e})}put(t,e){return this.http.json({method:"PUT",path:t,body:e})}delete(t,e){
return this.http.json({method:"DELETE",path:t,query:e})}};var F=class{constructor(t=()=>performance.now()){this.localMs=t}localMs;anchor={world:0,local:0};scale=1;day={world:0,reading:0,pace:1};get timeScale(){return this.
scale}now(){return this.anchor.world+(this.localMs()-this.anchor.local)*this.scale}calendar(t=this.now()){let e=this.day.reading+(t-this.day.world)*this.day.pace,
s=new Date(e).toISOString(),n=s.slice(0,10);return{date:n,time:s.slice(11,16),minute:(e-Date.parse(n))/6e4}}sync(t,e=0){this.anchor={world:t,local:this.localMs()-
e/2}}set(t,e,s=0){this.scale=e.timeScale;let n=e.paused?0:1440/e.dayLengthMinutes;this.day={world:t,reading:Date.parse(e.date)+e.timeMs,pace:n},this.sync(t,s)}witness(t){
t>this.now()&&this.sync(t)}};var B=class{constructor(t={}){this.options=t}options;failures=0;connectedAt=1/0;connected(){this.connectedAt=performance.now()}nextMs(){performance.now()-this.connectedAt>
5e3&&(this.failures=0),this.connectedAt=1/0;let{minMs:t=250,maxMs:e=15e3}=this.options;return Math.min(e,t*2**this.failures++)*(.5+Math.random()/2)}};var K=class{listeners=new Map;on(t,e){let s=this.listeners.get(t)??new Set;return this.listeners.set(t,s.add(e)),()=>s.delete(e)}next(t,e=()=>!0){return new Promise(
s=>{let n=this.on(t,o=>{e(o)&&(n(),s(o))})})}emit(t,e){for(let s of[...this.listeners.get(t)??[]])try{s(e)}catch(n){queueMicrotask(()=>{throw n})}}relay(t){this.
emit(t.type,t)}};function _t(i,t){let e=i.slice(1).map(([r,a],c)=>{let[p,h]=i[c]??[r,a];return{x:r,y:a,dx:r-p,dy:a-h,length:Math.hypot(r-p,a-h)}}),s=(1-t)*e.reduce((r,a)=>r+a.length,
0);for(let{x:r,y:a,dx:c,dy:p,length:h}of e.reverse()){if(h>0&&s<=h+1e-6){let m=s/h;return{x:r-c*m,y:a-p*m,progress:t,heading:Math.atan2(p,c)}}s-=h}let[n,o]=i[0]??
[0,0];return{x:n,y:o,progress:t}}function ft(i,t){let e=i.endsAt-i.startedAt,s=e>0?Math.min(1,Math.max(0,(t-i.startedAt)/e)):1;switch(i.kind){case"walk":return _t(
i.path,s);case"transition":return{x:i.from.x,y:i.from.y,progress:s};case"perform":return{x:i.x,y:i.y,progress:s,heading:i.heading};default:return}}function gt(i){let{npcId:t,name:e,role:s,meta:n,mapId:o,version:r,dailyGoal:a,planSource:c,activeAction:p,x:h,y:m}=i;return{npc:{npcId:t,name:e,role:s,meta:n,mapId:o,
version:r,dailyGoal:a,planSource:c,activeAction:p},x:h,y:m,ended:!1}}var z=class{constructor(t=new F){this.clock=t}clock;maps=new Map;mapIds(){return[...this.maps.
keys()]}npcs(t){return(t===void 0?this.mapIds():[t]).flatMap(s=>Array.from(this.maps.get(s)?.entries.values()??[],n=>n.npc))}npc(t){return this.find(t)?.npc}pose(t,e=this.
clock.now()){let s=this.find(t);if(s)return(s.ended?void 0:ft(s.npc.activeAction,e))??{x:s.x,y:s.y,progress:1}}reset(t){let e=new Map(t.npcs.map(s=>[s.npcId,gt(
s)]));this.maps.set(t.mapId,{seq:t.seq,entries:e}),this.clock.set(t.at,t)}forget(t){this.maps.delete(t)}apply(t){let e=this.maps.get(t.mapId);if(t.type==="npc_s\
napshot"&&(!e||t.seq>=e.seq))return this.reset(t),!0;if(!e||t.seq<=e.seq)return!1;e.seq=t.seq,this.clock.witness(t.at),t.type==="npc_entered"&&e.entries.set(t.npcId,
gt(t.npc)),t.type==="npc_left"&&e.entries.delete(t.npcId);let s="npcId"in t?e.entries.get(t.npcId):void 0;return s&&(t.type==="npc_plan_changed"?s.npc={...s.npc,
dailyGoal:t.dailyGoal,planSource:t.planSource}:t.type==="npc_action_started"&&t.version>s.npc.version?(s.npc={...s.npc,version:t.version,activeAction:t.action},
s.ended=!1):t.type==="npc_action_completed"&&t.version===s.npc.version&&s.npc.activeAction.kind!=="transition"&&Object.assign(s,{x:t.x,y:t.y,ended:!0})),!0}find(t){
let e;for(let{entries:s}of this.maps.values()){let n=s.get(t);n&&(!e||n.npc.version>e.npc.version)&&(e=n)}return e}};var Dt=3e4,O=class extends K{constructor(e,s={}){super();this.api=e;this.options=s;this.cursor=s.after,this.backoff=new B(s.retry),this.follow()}api;options;town=new z;cursor;backoff;stop=new AbortController;timer;needsSnapshots=!0;close(){
this.stop.abort(),clearTimeout(this.timer)}async sync(){let e=performance.now(),s=await this.api.status();return this.town.clock.set(s.now,s,performance.now()-e),
s}async follow(){let e=new y("network","the event stream ended");try{this.needsSnapshots&&await this.takeSnapshots(),await this.stream()}catch(o){e=y.from(o)}if(clearTimeout(
this.timer),this.stop.signal.aborted)return;let s=!ut(e,this.api.options.token),n=Math.max(this.backoff.nextMs(),e.retryAfterMs??0);s&&(this.timer=setTimeout(()=>{
this.follow()},n)),e.code==="cursor_expired"?(this.cursor=void 0,this.needsSnapshots=!0,this.emit("cursor_expired",void 0)):this.emit("disconnected",{error:e,willRetry:s})}async takeSnapshots(){
let{mapId:e}=this.options,s=e===void 0?(await this.api.world()).maps.map(o=>o.id):[e],n=[];for(let o of s)n.push(await this.api.snapshot(o));for(let o of this.town.
mapIds())this.town.forget(o);for(let o of n)this.town.reset(o);this.cursor??=n[0]?.seq,this.needsSnapshots=!1;for(let o of n)this.deliver(o)}async stream(){let e={
after:this.cursor??0,mapId:this.options.mapId},s=!1;for await(let{cursor:n,event:o}of this.api.eventStream(e,this.stop.signal)){if(this.stop.signal.aborted)return;
s||(s=!0,this.backoff.connected(),this.syncAfter(Dt),this.emit("connected",void 0)),this.cursor=n,o&&(this.town.apply(o),this.deliver(o))}}syncAfter(e){this.timer=
setTimeout(()=>{this.syncAfter(e),this.sync().catch(()=>{})},e)}deliver(e){this.stop.signal.aborted||(this.emit("event",e),this.relay(e))}};var H=class{constructor(t){this.world=t;for(let e of t.maps)for(let{id:s,x:n,y:o}of e.nodes)this.nodes.set(s,{mapId:e.id,x:n,y:o});this.places=new Map(t.locations.
map(e=>[e.id,e]))}world;nodes=new Map;places;mapName(t){return this.world.maps.find(e=>e.id===t)?.name||t}spots(t){return t.nodes.flatMap(e=>{let s=this.nodes.get(
e);return s?[[s.x,s.y]]:[]})}doing({activeAction:t,mapId:e}){if(t.kind==="transition")return`Going through to ${this.mapName(t.to.mapId)}`;let s=t.errandId?" (a\
n errand)":"";if(t.kind!=="perform")return`Walking${s} \xB7 ${this.mapName(e)}`;let n=this.places.get(t.locationId??"")?.name??this.mapName(e);return`${t.title||
"Standing"}${s} \xB7 ${n}`}},lt=["work","eat","social","leisure","rest","sleep","talk","walk"];function L({activeAction:i}){return i.kind==="perform"&&lt.includes(
i.activityKind)?i.activityKind:"walk"}function R(i){return/[\p{L}\p{N}]/u.exec(i)?.[0].toUpperCase()??"\u2022"}function l(i){let t=document.getElementById(i);if(!t)throw new Error(`the page has no #${i}`);return t}function d(i,t={},...e){let s=document.createElement(i);for(let[
n,o]of Object.entries(t))s.setAttribute(n,o);return k(s,...e),s}function k(i,...t){i.replaceChildren(...t.filter(e=>!!e))}function P(i,...t){let e=d("button",{type:"\
button"},...t);return e.addEventListener("click",i),e}function g(i,t){i&&i.textContent!==t&&(i.textContent=t)}function j(i,t){i.setAttribute("aria-pressed",String(
t))}function G(i,t,e){let s=d("span",{"data-kind":i,title:e});return s.style.width=`${t*100}%`,s}function U(i,t){let e=s=>{for(let n of i)l(n).hidden=n!==s,j(l(
`show-${n}`),n===s);t?.(s)};for(let s of i)l(`show-${s}`).addEventListener("click",()=>e(s));return e}var M=class{constructor(t){this.parent=t}parent;children=new Map;show(t,e,s,n){
let o=new Set(t.map(e));for(let[r,a]of this.children)!o.has(r)&&this.children.delete(r)&&a.remove();t.forEach((r,a)=>{let c=this.children.get(e(r))??s(r);this.children.
set(e(r),c);let p=this.parent.children[a]??null;p!==c&&this.parent.insertBefore(c,p),n(c,r)})}};function I(i){let[t,e]=i[0]??[0,0],s={left:t,top:e,right:t,bottom:e};for(let[n,o]of i)s.left=Math.min(s.left,n),s.right=Math.max(s.right,n),s.top=Math.min(s.top,
o),s.bottom=Math.max(s.bottom,o);return s}var A=class{taken=[];reserve(t,e,s,n){this.taken.push({left:t-s/2,right:t+s/2,top:e,bottom:e+n})}take(t,e,s,n){let o=this.
taken.every(r=>r.right<=t-s/2||r.left>=t+s/2||r.bottom<=e||r.top>=e+n);return o&&this.reserve(t,e,s,n),o}},Ot=4,Ht=1.3,yt=36,jt=5,V=class{constructor(t,e){this.
element=t;this.on=e;new ResizeObserver(()=>{[this.width,this.height]=[t.clientWidth,t.clientHeight],this.fitted&&this.fit(),this.version++}).observe(t),this.listenToPointers(),
this.listenToKeys()}element;on;x=0;y=0;scale=1;width=0;height=0;version=0;bounds=I([]);fittedScale=1;fitted=!0;toScreen(t,e){return[(t-this.x)*this.scale+this.width/
2,(e-this.y)*this.scale+this.height/2]}shows([t,e],s){return t>-s&&e>-s&&t<this.width+s&&e<this.height+s}fit(){let{left:t,top:e,right:s,bottom:n}=this.bounds,o=Math.
min(60,this.width/20,this.height/12),r=(this.width-1.5*o)/(s-t+1),a=(this.height-yt-2*o)/(n-e+1);this.scale=this.fittedScale=Math.max(1e-6,Math.min(r,a,Ht)),this.
lookAt((t+s)/2,(e+n)/2-yt/2/this.scale),this.fitted=!0}lookAt(t,e,s=0){[this.x,this.y]=[t,e],this.scale=Math.max(this.scale,s),this.fitted=!1,this.version++}zoom(t,e=this.
width/2,s=this.height/2){let n=this.scale;this.scale=Math.min(Ot,Math.max(this.fittedScale/2,n*t));let o=1/n-1/this.scale;this.lookAt(this.x+(e-this.width/2)*o,
this.y+(s-this.height/2)*o)}pan(t,e){this.lookAt(this.x-t/this.scale,this.y-e/this.scale),this.on.pan()}within(t){let{left:e,top:s}=this.element.getBoundingClientRect();
return[t.clientX-e,t.clientY-s]}listenToPointers(){let t=new Map,e=!1;this.element.addEventListener("pointerdown",n=>{this.element.setPointerCapture(n.pointerId),
e=t.set(n.pointerId,this.within(n)).size>1}),this.element.addEventListener("pointermove",n=>{let[o,r]=[t.get(n.pointerId),this.within(n)],a=(p,h)=>Math.hypot(p[0]-
h[0],p[1]-h[1]);if(!o||!(e||=a(o,r)>jt))return;let c=[...t].find(([p])=>p!==n.pointerId)?.[1];c?this.zoom(a(r,c)/(a(o,c)||1),...c):this.pan(r[0]-o[0],r[1]-o[1]),
t.set(n.pointerId,r)}),this.element.addEventListener("pointerup",n=>{t.delete(n.pointerId)&&!e&&this.on.tap(...this.within(n))}),this.element.addEventListener("\
pointercancel",n=>t.delete(n.pointerId));let s=n=>{n.preventDefault(),this.zoom(Math.exp(-n.deltaY*(n.deltaMode?.05:n.ctrlKey?.01:.002)),...this.within(n))};this.
element.addEventListener("wheel",s,{passive:!1})}listenToKeys(){let t={ArrowLeft:()=>this.pan(60,0),ArrowRight:()=>this.pan(-60,0),ArrowUp:()=>this.pan(0,60),ArrowDown:()=>this.
pan(0,-60),"+":()=>this.zoom(1.4),"=":()=>this.zoom(1.4),"-":()=>this.zoom(.7142857142857143),0:()=>this.fit()};this.element.addEventListener("keydown",e=>{let s=t[e.
key];!s||e.ctrlKey||e.metaKey||e.altKey||(e.preventDefault(),s())})}};var X="Inter, system-ui, sans-serif";function dt(){let i=getComputedStyle(document.documentElement),t=new Map;return e=>(t.has(e)||t.set(e,i.getPropertyValue(`-\
-${e}`)),t.get(e)??"")}function J(i,t){let e=i.getContext("2d");if(!e)throw new Error("this browser cannot draw on a canvas");let[s,n]=[Math.round(t.width*devicePixelRatio),
Math.round(t.height*devicePixelRatio)];return(i.width!==s||i.height!==n)&&Object.assign(i,{width:s,height:n}),e.setTransform(devicePixelRatio,0,0,devicePixelRatio,
0,0),e.clearRect(0,0,t.width,t.height),Object.assign(e,{lineCap:"round",lineJoin:"round",textAlign:"center",textBaseline:"middle"})}function $(i,t=new Path2D){return i.
forEach(([e,s],n)=>n===0?t.moveTo(e,s):t.lineTo(e,s)),t}function C([i,t],e,s=new Path2D){return s.moveTo(i+e,t),s.arc(i,t,e,0,2*Math.PI),s}function x(i,t,e,s){Object.
assign(i,{strokeStyle:e,lineWidth:s}).stroke(t)}function T(i,t,e){Object.assign(i,{fillStyle:e}).fill(t)}var Wt=150,qt=6,Ft=8,Y=class{canvas=l("figures");captions=new M(l("tags"));sizes=new WeakMap;draw(t,e,s,n){let o=J(this.canvas,s),r=t.length>Wt,a=r?3.5:Math.min(
15,Math.max(5.5,17*s.scale)),c=t.filter(u=>u.chosen),p=t.filter(u=>!u.chosen);for(let{npc:u,at:v}of c){let E=u.activeAction.kind==="walk"?u.activeAction.path:[];
o.setLineDash([.1,7]),x(o,$(E.map(at=>s.toScreen(...at))),n("accent"),3),o.setLineDash([]),x(o,C(v,a+4.5),n("ink"),1.5)}if(e){let u=C(s.toScreen(e.x,e.y),a*.6);
T(o,u,n("paper")),x(o,u,n("accent"),3)}o.font=`600 ${Math.round(a*1.05)}px ${X}`;for(let{npc:u,pose:v,at:E}of[...p,...c])o.globalAlpha=u.activeAction.kind==="tr\
ansition"?1-v.progress*.8:1,r||T(o,C(E,a+1.75),n("paper")),T(o,C(E,a),n(L(u))),o.fillStyle=n("paper"),a>=7&&o.fillText(R(u.name),E[0],E[1]+.5);o.globalAlpha=1;let h=[
...c,...p].filter(u=>u.says).slice(0,Ft),m=r||a<6&&t.length>qt?c:[...c,...p],w=new A;if(!r)for(let{at:u}of t)w.reserve(u[0],u[1]-a,2*a,2*a);let b=new A;this.captions.
show([...m.map(u=>({figure:u,kind:"tag",text:u.npc.name})),...h.map(u=>({figure:u,kind:"bubble",text:u.says??""}))],({figure:u,kind:v})=>`${v} ${u.npc.npcId}`,({
figure:u,kind:v})=>d("div",{class:v,"data-npc":u.npc.npcId}),(u,v)=>this.place(u,v,a,s,v.kind==="tag"?w:b))}place(t,{figure:e,kind:s,text:n},o,r,a){let{width:c,
height:p}=this.measure(t,n),[h,m]=e.at,w;if(s==="bubble")h=Math.min(r.width-c/2-4,Math.max(c/2+4,h)),m=Math.max(p+4,m-o-11),t.style.setProperty("--tail",`${e.at[0]-
h}px`),w=a.take(h,m-p,c,p);else{t.classList.toggle("chosen",e.chosen);let b=o+(e.chosen?8:4),v=[[h,m+b],[h+b+c/2,m-p/2],[h-b-c/2,m-p/2]].find(([E,at])=>a.take(E,
at,c+2,p));[h,m]=v??[h,m+b],!v&&e.chosen&&a.reserve(h,m,c,p),w=v!==void 0||e.chosen}t.style.visibility=w?"":"hidden",t.style.transform=`translate(${Math.round(h)}\
px, ${Math.round(m)}px)`}measure(t,e){let s=this.sizes.get(t);return s?.text!==e&&(g(t,e),s={text:e,width:t.offsetWidth,height:t.offsetHeight},this.sizes.set(t,
s)),s}};var _=20,Bt=.4,wt=18,Kt=1e3,zt=40,Gt=120,Q=class{constructor(t,e,s,n){this.canvas=t;this.map=s;this.colour=n;let o=s.obstacles.map(r=>r.polygon);this.points=[...s.
nodes.map(({x:r,y:a})=>[r,a]),...o.flat()],this.blocks=o.map(r=>$([...r,...r.slice(0,1)])),this.traceLanes(e),this.findDoors(e),this.tracePlaces(e)}canvas;map;colour;points;doors=[];blocks;lanes=new Path2D;footpaths=new Path2D;spots=new Path2D;places=new Path2D;labels=[];drawn;moved={
version:-1,at:0};update(t,e){let{x:s,y:n,scale:o,version:r}=t;if(this.drawn?.version===r)return;this.moved.version!==r&&(this.moved={version:r,at:e});let a=`${t.
width} ${t.height}`;if(this.isMesh&&this.drawn?.size===a&&e-this.moved.at<Gt){let p=o/this.drawn.scale,[h,m]=t.toScreen(this.drawn.x,this.drawn.y),[w,b]=[h-p*t.
width/2,m-p*t.height/2];this.canvas.style.transform=`translate(${w}px, ${b}px) scale(${p})`;return}this.canvas.style.transform="",this.drawn={x:s,y:n,scale:o,version:r,
size:a};let c=J(this.canvas,t);this.drawShapes(c,t),this.drawLabels(c,t)}get isMesh(){return this.map.edges.length>=Kt}traceLanes({world:t,nodes:e}){let s=new Set(
t.locations.flatMap(o=>o.nodes)),n=new Map;for(let o of this.map.edges.flat())n.set(o,(n.get(o)??0)+1);for(let o of this.map.edges){let r=this.isMesh||o.some(c=>s.
has(c)&&n.get(c)===1),a=o.flatMap(c=>e.get(c)??[]).map(({x:c,y:p})=>[c,p]);$(a,r?this.footpaths:this.lanes)}}findDoors(t){for(let{from:e,to:s}of t.world.portals.
flatMap(n=>[n,{from:n.to,to:n.from}])){let[n,o]=[t.nodes.get(e),t.nodes.get(s)];n?.mapId!==this.map.id||!o||(this.doors.push({at:[n.x,n.y],toMapId:o.mapId}),this.
labels.push({text:t.mapName(o.mapId),box:I([[n.x,n.y]]),kind:"door"}))}}tracePlaces(t){for(let e of t.world.locations.filter(({mapId:s})=>s===this.map.id)){let s=t.
spots(e),n=I(s),[o,r]=[n.right-n.left+2*_,n.bottom-n.top+2*_];this.places.roundRect(n.left-_,n.top-_,o,r,_/2);for(let a of s)C(a,5,this.spots);this.labels.push(
{text:e.name,box:n,kind:e.tags.includes("private")?"private":"public"})}this.labels.sort((e,s)=>+(e.kind==="private")-+(s.kind==="private"))}drawShapes(t,e){let s=1/
e.scale;t.save(),t.translate(...e.toScreen(0,0)),t.scale(e.scale,e.scale),t.globalAlpha=.22,T(t,this.places,this.colour("place")),t.globalAlpha=1;for(let n of this.
blocks)x(t,n,this.colour("block-edge"),2*s);for(let n of this.blocks)T(t,n,this.colour("block"));x(t,this.lanes,this.colour("lane-edge"),wt+2*s),x(t,this.footpaths,
this.colour(this.isMesh?"lane-edge":"lane"),this.isMesh?Math.min(2.5,s):3),x(t,this.lanes,this.colour("lane"),wt),T(t,this.spots,this.colour("lane")),t.restore();
for(let n of this.doors){let[o,r]=e.toScreen(...n.at),a=$([[o+5,r+6],[o-5,r+6]]);a.arc(o,r-2,5,Math.PI,0),a.closePath(),x(t,a,this.colour("paper"),4),T(t,a,this.
colour("accent"))}}drawLabels(t,e){let s=new A;t.lineWidth=3;let n=e.scale<Bt;for(let{text:o,box:r,kind:a}of this.labels){let[c,p]=e.toScreen((r.left+r.right)/2,
r.top);if(!e.shows([c,p],100)||n&&a==="private")continue;let h=/\p{Script=Han}/u.test(o)?"":"italic";t.font=a==="door"?`600 11px ${X}`:`${h} ${n?12:14}px ${this.
colour("serif")}`;let{width:m}=t.measureText(o),w=9+(a==="door"?8:Math.max(7,_*e.scale)),u=[0,6,12,18,24,30,36].map(v=>p-w-v).find(v=>this.isClear(t,e,c,v,m))??
p-w;s.take(c,u-10,m+12,20)&&(t.fillStyle=this.colour(a==="door"?"accent":"place-ink"),t.strokeStyle=this.colour(this.isBlocked(t,e,c,u)?"block":"ground"),t.strokeText(
o,c,u),t.fillText(o,c,u))}}isClear(t,e,s,n,o){let r=[-6,-2,2,6].flatMap(a=>[-.4,.4].map(c=>this.isBlocked(t,e,s+c*o,n+a)));return new Set(r).size===1}isBlocked(t,e,s,n){
if(this.blocks.length>zt)return!1;let[o,r]=e.toScreen(0,0),a=devicePixelRatio/e.scale;return this.blocks.some(c=>t.isPointInPath(c,(s-o)*a,(n-r)*a))}};function vt(i){return Math.min(9e3,3e3+50*i.length)}var Z=class{lines=new Map;say(t,e){let s=performance.now();this.lines.set(t,[{text:e,from:s,until:s+vt(e)}])}converse({
npcIds:t,lines:e}){let s=performance.now();for(let n of t)this.lines.set(n,[]);e.forEach(({npcId:n,text:o,delayMs:r},a)=>{let c=s+(e[a+1]?.delayMs??r+vt(o));this.
lines.get(n)?.push({text:o,from:s+r,until:c})})}clear(){this.lines.clear()}current(){let t=performance.now(),e=new Map;for(let[s,n]of this.lines){let o=n.find(({
until:a})=>a>t);if(o||this.lines.delete(s),!o||o.from>t)continue;let r=[...o.text];e.set(s,r.slice(0,160).join("")+(r.length>160?"\u2026":""))}return e}};var Ut=20,bt=.4,tt=class{constructor(t,e,s){this.atlas=t;this.town=e;this.onChoose=s;let n=l("map");this.camera=new V(n,{tap:(a,c)=>this.tap([a,c]),pan:()=>this.
following=!1}),n.addEventListener("pointermove",a=>{n.classList.toggle("over-person",!!pt(this.figures,this.camera.within(a)))}),l("zoom-in").addEventListener("\
click",()=>this.camera.zoom(1.5)),l("zoom-out").addEventListener("click",()=>this.camera.zoom(1/1.5)),l("zoom-fit").addEventListener("click",()=>this.camera.fit()),
k(l("legend"),...lt.map(a=>d("li",{"data-kind":a},a))),matchMedia("(prefers-color-scheme: dark)").addEventListener("change",()=>{this.colour=dt(),this.setAtlas(
this.atlas)});let o=[...t.world.maps].sort((a,c)=>e.npcs(c.id).length-e.npcs(a.id).length)[0];this.show(o?.id);let r=a=>{requestAnimationFrame(r),this.draw(a)};
requestAnimationFrame(r)}atlas;town;onChoose;speech=new Z;visitor;camera;layer=new Y;switches=new M(l("maps"));colour=dt();ground;figures=[];chosenId;following=!1;lastDrawn="";setAtlas(t){
this.atlas=t,this.show(this.ground?.map.id)}choose(t){this.chosenId=t,this.following=!0;let[e,s]=[this.town.npc(t??""),this.town.pose(t??"")];!e||!s||(e.mapId!==
this.ground?.map.id&&this.show(e.mapId),this.camera.scale<bt&&this.camera.lookAt(s.x,s.y,1.5*bt))}showPlace(t){this.visit(t.mapId);let{left:e,top:s,right:n,bottom:o}=I(
this.atlas.spots(t));this.camera.lookAt((e+n)/2,(s+o)/2,1.3)}refreshSwitches(){this.switches.show(this.atlas.world.maps,t=>`${t.id} ${t.name}`,t=>P(()=>this.visit(
t.id),this.atlas.mapName(t.id),d("span",{title:"People here"})),(t,e)=>{j(t,e.id===this.ground?.map.id),g(t.lastElementChild,String(this.town.npcs(e.id).length))})}visit(t){
this.following=!1,this.show(t)}show(t){let{maps:e}=this.atlas.world,s=e.find(({id:r})=>r===t)??e[0];if(!s)return;let n=s.id!==this.ground?.map.id;this.ground=new Q(
l("ground"),this.atlas,s,this.colour);let o=this.town.npcs(s.id).flatMap(r=>this.town.pose(r.npcId)??[]);this.camera.bounds=I([...this.ground.points,...o.map(({
x:r,y:a})=>[r,a])]),n&&this.camera.fit(),this.lastDrawn="",this.refreshSwitches()}tap(t){let e=pt(this.figures,t);if(e)return this.onChoose(e.npc.npcId);let s=(this.
ground?.doors??[]).map(o=>({...o,at:this.camera.toScreen(...o.at)})),n=pt(s,t);n&&this.visit(n.toMapId)}follow(){let[t,e]=[this.town.npc(this.chosenId??""),this.
town.pose(this.chosenId??"")];!t||!e||(t.mapId!==this.ground?.map.id&&this.show(t.mapId),this.camera.shows(this.camera.toScreen(e.x,e.y),-24)||this.camera.lookAt(
e.x,e.y))}draw(t){this.following&&this.follow();let{camera:e,ground:s,town:n}=this;if(!s||e.width===0)return;s.update(e,t);let[o,r]=[n.clock.now(),this.speech.current()];
this.figures=n.npcs(s.map.id).flatMap(p=>{let h=n.pose(p.npcId,o),m=h&&e.toScreen(h.x,h.y);return!m||!e.shows(m,10)?[]:[{npc:p,pose:h,at:m,chosen:p.npcId===this.
chosenId,says:r.get(p.npcId)}]});let a=this.figures.map(({npc:p,pose:h})=>p.version+(p.activeAction.kind==="perform"?"":`:${h.progress}`)),c=JSON.stringify([e.version,
this.chosenId,this.visitor,[...r],a]);c!==this.lastDrawn&&(this.lastDrawn=c,this.layer.draw(this.figures,this.visitor?.mapId===s.map.id?this.visitor:void 0,e,this.
colour))}};function pt(i,[t,e]){let s=({at:n})=>Math.hypot(n[0]-t,n[1]-e);return i.filter(n=>s(n)<Ut).sort((n,o)=>s(n)-s(o))[0]}var ht=100;function kt(i){return i.normalize("NFKD").replace(/\p{M}/gu,"").toLowerCase()}var et=class{constructor(t,e,s){this.atlas=t;this.town=e;this.on=s;this.
search.addEventListener("input",()=>this.refresh()),this.search.addEventListener("keydown",n=>{n.key==="Enter"&&!n.isComposing&&this.rows[0]?.open()})}atlas;town;on;search=l(
"search");list=new M(l("results"));order=new Intl.Collator;rows=[];focus(t){let e=this.rows.findIndex(s=>s.key===`npc ${t}`);(l("results").querySelectorAll("but\
ton")[e]??this.search).focus()}refresh(){let t=kt(this.search.value.trim()),e=r=>kt(`${r.name} ${r.aside} ${r.key.replace(/^\w+/,"")}`).includes(t),s=t?[...this.
npcRows(),...this.placeRows()].filter(e):this.npcRows();this.rows=s.slice(0,ht),this.list.show(this.rows,r=>r.key,Vt,Xt);let n=s.length>ht?`${s.length-ht} more.\
 Search to find them.`:"",o=t?"Nobody and no place by that name.":"Nobody is in town.";g(l("results-note"),s.length===0?o:n)}npcRows(){return this.town.npcs().sort(
(e,s)=>this.order.compare(e.name,s.name)).map(e=>({key:`npc ${e.npcId}`,name:e.name,aside:e.role,detail:this.atlas().doing(e),kind:L(e),open:()=>this.on.npc(e.npcId)}))}placeRows(){
return this.atlas().world.locations.map(t=>({key:`place ${t.id}`,name:t.name,aside:t.open?.join("\u2013")??"",detail:t.description||this.atlas().mapName(t.mapId),
kind:"place",open:()=>this.on.place(t)}))}};function Vt(i){let t=d("div",{},d("p",{},d("strong"),d("small")),d("p",{class:"note"}));return d("li",{},P(i.open,d(
"span",{class:"badge","aria-hidden":"true"}),t))}function Xt(i,t){i.querySelector(".badge")?.setAttribute("data-kind",t.kind),g(i.querySelector(".badge"),R(t.name)),
g(i.querySelector("strong"),t.name),g(i.querySelector("small"),t.aside),g(i.querySelector(".note"),t.detail)}var Jt={routine:"the world file says to keep to the routine",no_model:"no model is set up",pending:"the model has not answered yet",day_over:"too little of the \
day was left to plan",unreachable:"the model's server could not be reached",server_error:"the model's server reported an error",timeout:"the model took too long",
rate_limited:"the model's server asked for fewer calls",no_quota:"the model's account has no quota left",unauthorized:"the model's server refused the API key",bad_endpoint:"\
the model's URL or name seems to be wrong",paused:"calls to the model are paused after repeated failures",bad_request:"the model's server rejected the request",
too_long:"the prompt does not fit the model's context",refused:"the model declined to answer",bad_reply:"the model's answer could not be used",budget:"today's t\
oken budget is spent",resident_budget:"this resident's tokens for today are spent",storage_failed:"the state file could not be written",overloaded:"too many cal\
ls were waiting for the model",cancelled:"the call was cancelled"};function W(i){return Jt[i]??`the service gave the reason "${i}"`}function xt(i){return i.planSource===
"model"?["Planned by the model","Talk and notices can still change what is to come."]:i.planSource==="program"?["Run by a program","Its script decides what happ\
ens next."]:["The usual routine",`This day comes from the world file${i.fallbackReason?`, because ${W(i.fallbackReason)}`:""}.`]}var Pt=1440;function st(i){return Number(i.slice(0,2))*60+Number(i.slice(3))}function Yt(i,t){let e=d("span",{class:"needle"});e.style.left=`${100*t/Pt}%`;let s=i.
map(({kind:o,start:r,end:a,title:c})=>G(o,(st(a)-st(r))/Pt,`${r}\u2013${a} ${c}`)),n=["0","6","12","18","24"].map(o=>d("span",{},o));return d("div",{"aria-hidde\
n":"true"},d("div",{class:"bar"},...s,e),d("div",{class:"hours"},...n))}function Qt({kind:i,start:t,end:e,title:s,locationName:n},o){let r=st(e)<=o?{class:"past"}:
st(t)<=o?{"aria-current":"time"}:{},a=d("span",{class:"key","data-kind":i,title:i});return d("li",r,d("time",{},t),a,d("span",{},s),d("small",{},n))}function Tt(i,t,e){
let[s,n]=xt(t),o=t.planSource!=="program";k(i,t.dailyGoal&&d("h3",{},"Today's goal"),d("p",{class:"goal"},t.dailyGoal),d("p",{class:"card"},d("strong",{},s),n),
o&&d("h3",{},"The day"),o&&Yt(t.activities,e),o&&d("ol",{class:"timeline"},...t.activities.map(r=>Qt(r,e))))}var nt=class{constructor(t,e,s){this.api=t;this.atlas=e;this.town=s;U(["day","talk"])}api;atlas;town;npcId;plan;shown="";open(t){this.npcId=t,this.plan=void 0,this.
shown="",l("person").hidden=t===void 0,l("overview").hidden=t!==void 0,k(l("day")),this.refresh(),l("person-name").focus(),this.loadPlan()}async loadPlan(){let t=this.
town.npc(this.npcId??"");if(t)try{let e=await this.api.plan(t.npcId);if(t.npcId!==this.npcId)return;this.plan=e,this.refresh()}catch(e){if(t.npcId!==this.npcId||
this.plan)return;k(l("day"),d("p",{class:"problem"},`No plan to show: ${y.from(e).message}.`))}}refresh(){let t=this.town.npc(this.npcId??"");if(g(l("person-doi\
ng"),t?this.atlas().doing(t):"Away from town"),!t)return;g(l("person-name"),t.name),g(l("person-role"),t.role),g(l("person-badge"),R(t.name)),l("person-badge").
dataset.kind=L(t);let e=Math.floor(this.town.clock.calendar().minute),s=JSON.stringify([this.plan,e]);this.plan&&s!==this.shown&&Tt(l("day"),this.plan,e),this.shown=
s}};var S="console-visitor",Et=-1,Mt=0,ot=class{constructor(t,e,s,n){this.api=t;this.town=e;this.map=s;this.reach=n;l("composer").addEventListener("submit",o=>{o.preventDefault(),
this.say(this.message.value.trim())}),l("press").addEventListener("click",()=>this.press()),addEventListener("pagehide",()=>this.map.visitor&&void this.api.leave(
S))}api;town;map;reach;message=l("message");transcripts=new Map;npcId;dialog;queue=Promise.resolve();open(t){this.enqueue(async()=>{this.map.visitor&&(this.map.
visitor=void 0,await this.api.leave(S))}),this.npcId=t,this.showDialog(void 0);let e=this.town.npc(t??"")?.name,s=d("p",{class:"note"},`You walk up to ${e} as a\
 resident. Say something, or choose Interact to do what a player's key would.`);k(l("transcript"),s,...this.transcripts.get(t??"")??[])}takeKey(t){let{dialog:e}=this;
if(!e||l("talk").hidden)return!1;if(t==="Escape")this.choose(e,Et);else if(/^[1-9]$/.test(t)&&Number(t)<=e.choices.length)this.choose(e,Number(t));else if(t==="\
1"&&e.choices.length===0)this.choose(e,Mt);else return!1;return!0}takeClosing(t){let{dialog:e}=this;!t.closed||t.targetUserId!==S||!e||t.seq<e.seq||(this.showDialog(
void 0),this.add(e.npcId,"note","The conversation was cut short."))}say(t){t!==""&&(this.message.value="",this.enqueue(async e=>{this.add(e,"said mine",t);let s=this.
add(e,"said waiting","\u2026"),n="";try{let o=await this.api.say(e,{...this.approach(e),message:t},r=>{s.textContent=n+=r,this.map.speech.say(e,n),this.scrollDown()});
Object.assign(s,{className:"said",textContent:o.text}),this.explain(o)}catch(o){throw s.hidden=!0,this.message.value||=t,o}}))}press(){this.enqueue(async t=>{let e=await this.
api.press(t,this.approach(t));if(e?.type==="npc_dialog")return this.step(e);e?this.add(t,"said",e.text):this.add(t,"note","No scripted line here. Try saying som\
ething.")})}choose(t,e){t===this.dialog&&(this.dialog=void 0,this.enqueue(async s=>{let n=t.choices[e-1];n&&this.add(s,"said mine",n.text);try{await this.step(await this.
api.choose(s,{userId:S,choice:e,entered:t.entered}))}finally{this.dialog||this.showDialog(void 0)}}))}async step(t){if(t.closed)return;t.npcId===this.npcId&&this.
showDialog(t),this.add(t.npcId,"said",t.line??"");let{credits:e,goods:s}=await this.api.account(S),n=Object.entries(s).flatMap(([o,r])=>r>0?[`${r} \xD7 ${o}`]:[]);
g(l("purse"),[`You have ${e} credits`,...n].join(" \xB7 ")),this.scrollDown()}showDialog(t){let e=l("talk").contains(document.activeElement);this.dialog=t;let s=(o,r,a)=>t&&
P(()=>this.choose(t,a),d("kbd",{},o),r),n=t?.choices.map(({text:o},r)=>s(String(r+1),o,r+1))??[];k(l("choices"),...n.length>0?[...n,s("Esc","Walk away",Et)]:[s(
"1","Leave",Mt)]),e&&(l("choices").querySelector("button")??l("press")).focus()}explain({npcId:t,fallbackReason:e}){e&&this.add(t,"note",`A stock line, because ${W(
e)}.`),this.scrollDown()}approach(t){let[e,s]=[this.town.npc(t),this.town.pose(t)];if(!e||!s)throw new y("not_found","they are away from town");this.map.visitor=
{mapId:e.mapId,x:s.x-Math.min(40,this.reach()/2),y:s.y};let n=l("visitor-name").value.trim()||void 0,o=l("private").checked||void 0;return{userId:S,presence:{...this.
map.visitor,name:n},private:o}}enqueue(t){let e=this.npcId??"";this.queue=this.queue.then(()=>t(e)).catch(s=>{this.add(e,"note problem",`That did not work: ${y.
from(s).message}.`)})}add(t,e,s){let n=d("p",{class:e},s);return this.transcripts.set(t,[...this.transcripts.get(t)??[],n]),t===this.npcId&&l("transcript").append(
n),this.scrollDown(),n}scrollDown(){l("transcript").scrollTop=l("transcript").scrollHeight}};var Zt=[0,1,10,60,600],it=class{constructor(t,e,s){this.api=t;this.clock=e;this.on=s;let n=P(()=>this.send({advanceMs:this.hourMs}),"+1 h");k(l("time-controls"),
...this.scales.map(({element:o})=>o),n)}api;clock;on;scales=Zt.map(t=>({timeScale:t,element:P(()=>this.send({timeScale:t}),t===0?"Pause":`${t}\xD7`)}));dates=new Intl.
DateTimeFormat("en-GB",{weekday:"short",day:"numeric",month:"short",timeZone:"UTC"});hourMs=0;takeStatus(t){l("time-controls").hidden=t.env!=="development"||!this.
api.options.testToken,this.hourMs=Math.round(t.dayLengthMinutes*6e4/24)}refresh(){let{date:t,time:e}=this.clock.calendar();g(l("date"),this.dates.format(Date.parse(
t))),g(l("time"),e);for(let{timeScale:s,element:n}of this.scales)j(n,s===this.clock.timeScale)}send(t){let e=s=>{this.clock.set(s.now,s),t.advanceMs&&this.on.skipped(),
this.refresh()};this.api.testTime(t).then(e,s=>this.on.failed(s))}};var St={plan:{label:"Day plans",colour:"work"},replan:{label:"Revised plans",colour:"sleep"},dialogue:{label:"Talk with residents",colour:"social"},encounter:{label:"\
Talk between NPCs",colour:"eat"},summary:{label:"Memory summaries",colour:"leisure"}};function N(i,t){return d("li",{},d("span",{},i),d("b",{},t.toLocaleString(
"en")))}function te({plannerConfigured:i,model:t}){let e=(n,o)=>d("p",{class:"card"},d("strong",{},n),o);if(!i)return e("No model is set up",`The town runs on r\
outines and stock lines. To add one, set ${t.missingSettings.join(", ")}.`);let s=t.lastError?`The last error was: ${t.lastError}`:"No call has failed.";return e(
t.paused?"Calls to the model are paused":"A model is set up",s)}function At(i,t){let{tokensToday:e,dailyTokenBudget:s,tokensByPurpose:n}=t.model,o=Object.entries(
St).map(([m,w])=>({...w,tokens:n[m]})),r=Math.max(s,e,1),a=s>0?` of ${s.toLocaleString("en")}`:" with no cap",c=o.map(({colour:m,tokens:w,label:b})=>G(m,w/r,b)),
p=o.map(({colour:m,tokens:w,label:b})=>N(d("span",{class:"key","data-kind":m},b),w)),h=t.fallbacks.map(({purpose:m,reason:w,count:b})=>N(`${St[m].label}: ${W(w)}`,
b));k(i,te(t),!t.storage.ok&&d("p",{class:"problem"},`The state file cannot be written: ${t.storage.lastError}`),d("h3",{},"Tokens today"),d("p",{class:"figure"},
d("strong",{},e.toLocaleString("en")),a),d("div",{class:"bar budget","aria-hidden":"true"},...c),d("ul",{class:"facts"},...p),d("p",{class:"note"},"The budget s\
tarts afresh at midnight UTC, in real time."),d("h3",{},"Work"),d("ul",{class:"facts"},N("Days planned by the model",t.plans.model),N("Days from the routine",t.
plans.fallback),N("Plans waiting",t.pendingPlans),N("Calls",t.model.calls),N("Failed calls",t.model.failures)),h.length>0&&d("h3",{},"Fallbacks"),d("ul",{class:"\
facts"},...h))}var ee=250,se=3e3,rt=class{constructor(t,e,s){this.api=t;this.feed=e;let{town:n}=e,o=()=>this.atlas;this.atlas=new H(s),this.map=new tt(this.atlas,n,r=>this.choose(
r)),this.people=new et(o,n,{npc:r=>this.choose(r),place:r=>this.map.showPlace(r)}),this.person=new nt(t,o,n),this.talk=new ot(t,n,this.map,()=>this.atlas.world.
interactRadius),this.time=new it(t,n.clock,{skipped:()=>this.map.speech.clear(),failed:r=>g(l("link"),`Time did not change: ${y.from(r).message}`)}),this.nameTown(),
this.listenToTown(),l("back").addEventListener("click",()=>this.choose(void 0)),addEventListener("keydown",r=>this.takeKey(r)),this.refresh(),setInterval(()=>this.
refresh(),ee),this.poll(),setInterval(()=>document.hidden||void this.poll(),se)}api;feed;atlas;map;people;person;talk;time;showTab=U(["people","usage"],t=>t==="\
usage"&&void this.poll());worldMayHaveChanged=!1;townHasChanged=!0;usageShown="";listenToTown(){let{feed:t,map:e}=this;t.on("event",()=>this.townHasChanged=!0),
t.on("npc_snapshot",()=>this.worldMayHaveChanged=!0),t.on("npc_plan_changed",({npcId:s})=>s===this.person.npcId&&void this.person.loadPlan()),t.on("npc_conversa\
tion",s=>e.speech.converse(s)),t.on("npc_dialog",s=>this.talk.takeClosing(s)),t.on("npc_spoke",s=>{(!s.private||s.targetUserId===S)&&e.speech.say(s.npcId,s.text)}),
t.on("disconnected",()=>g(l("link"),"The service is not answering. Trying again\u2026")),t.on("connected",()=>g(l("link"),""))}choose(t){let e=this.person.npcId;
this.map.choose(t),t!==e&&(this.person.open(t),this.talk.open(t),t===void 0&&e!==void 0&&this.people.focus(e))}takeKey(t){if(!(t.ctrlKey||t.metaKey||t.altKey||t.
isComposing||t.target instanceof HTMLInputElement&&t.key!=="Escape")){if(this.talk.takeKey(t.key))return t.preventDefault();(t.key==="Escape"||t.key==="/")&&this.
choose(void 0),t.key==="/"&&(t.preventDefault(),this.showTab("people"),l("search").select())}}refresh(){this.time.refresh(),this.person.refresh(),this.townHasChanged&&
(this.townHasChanged=!1,this.people.refresh(),this.map.refreshSwitches())}async poll(){try{let t=await this.feed.sync();this.time.takeStatus(t);let e=JSON.stringify(
[t.model,t.plans,t.pendingPlans,t.fallbacks,t.storage]);e!==this.usageShown&&At(l("usage"),t),this.usageShown=e,await this.person.loadPlan(),this.worldMayHaveChanged&&
this.takeWorld(await this.api.world())}catch(t){if(!(t instanceof y))throw t}}takeWorld(t){this.worldMayHaveChanged=!1,JSON.stringify(t)!==JSON.stringify(this.atlas.
world)&&(this.atlas=new H(t),this.map.setAtlas(this.atlas),this.townHasChanged=!0,this.nameTown())}nameTown(){let{name:t,language:e}=this.atlas.world;document.title=
`${t} \xB7 world-npc`,g(l("town-name"),t);for(let s of document.querySelectorAll(".town-text"))s.setAttribute("lang",e)}};function Ct(){let i=new URLSearchParams(location.hash.slice(1));if(!i.has("token"))return!1;for(let t of["token","time"])sessionStorage.setItem(t,i.get(t)??"");
return history.replaceState(null,"",location.pathname),!0}function mt(i){let t=i?.code==="forbidden"?"it is not a backend's token":i?.message;l("app").hidden=!0,
l("sign-in").hidden=!1,g(l("sign-in-problem"),t?`The console could not open: ${t}.`:""),l("token").focus()}async function ne(i){let t=new D({url:location.origin,
token:i,testToken:sessionStorage.getItem("time")??"",fetch:(n,o)=>fetch(n,{...o,keepalive:o?.method==="DELETE"})}),e=await t.world(),s=new O(t,{retry:{maxMs:3e3}});
s.on("disconnected",({error:n,willRetry:o})=>o||mt(n)),await s.next("connected"),l("app").hidden=!1,new rt(t,s,e)}l("sign-in").addEventListener("submit",i=>{i.preventDefault(),
sessionStorage.setItem("token",l("token").value.trim().replace(/^Bearer\s+/i,"")),location.reload()});addEventListener("hashchange",()=>Ct()&&location.reload());
Ct();var It=sessionStorage.getItem("token");It?ne(It).catch(i=>mt(y.from(i))):mt();
