type Child = Node | string | false | null | undefined;

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Kind;
}

/** Makes an element. A string among its children is only ever text. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

export function fill(element: Element | null, ...children: Child[]): void {
  element?.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

/** Leaves the element alone if its text would stay the same, so that a poll does not undo a selection. */
export function refill(element: Element, children: HTMLElement[]): void {
  if (children.map((child) => child.textContent).join("") !== element.textContent) fill(element, ...children);
}

export function button(onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = h("button", { type: "button" }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export function setText(element: Element | null | undefined, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

export function setPressed(element: Element, pressed: boolean): void {
  element.setAttribute("aria-pressed", String(pressed));
}

/** A stretch of a bar, as a share of its length. */
export function stretch(kind: string, share: number, title: string): HTMLElement {
  const element = h("span", { "data-kind": kind, title });
  element.style.width = `${share * 100}%`;
  return element;
}

/** Shows one of the sections at a time, by its button `show-<id>`. Returns the function that switches. */
export function tabs<Id extends string>(ids: Id[], onShow?: (id: Id) => void): (id: Id) => void {
  const show = (chosen: Id) => {
    for (const id of ids) {
      byId(id).hidden = id !== chosen;
      setPressed(byId(`show-${id}`), id === chosen);
    }
    onShow?.(chosen);
  };
  for (const id of ids) byId(`show-${id}`).addEventListener("click", () => show(id));
  return show;
}

/** Keeps one child for each key, so that an update costs neither the focus nor a click under way. */
export class KeyedChildren {
  private children = new Map<string, HTMLElement>();

  constructor(private readonly parent: HTMLElement) {}

  show<Item>(
    items: Item[],
    keyOf: (item: Item) => string,
    make: (item: Item) => HTMLElement,
    update: (element: HTMLElement, item: Item) => void,
  ): void {
    const keys = new Set(items.map(keyOf));
    for (const [key, element] of this.children) {
      if (!keys.has(key) && this.children.delete(key)) element.remove();
    }
    items.forEach((item, index) => {
      const element = this.children.get(keyOf(item)) ?? make(item);
      this.children.set(keyOf(item), element);
      const there = this.parent.children[index] ?? null;
      if (there !== element) this.parent.insertBefore(element, there);
      update(element, item);
    });
  }
}
