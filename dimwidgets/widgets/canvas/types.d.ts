// What crosses the wire. drawing/scene.py and drawing/marks.py say what the fields mean.

export type Coordinates = Float32Array & { shape: number[] };
export type Mark = { kind: string; rows?: Int32Array | null; tips?: string[] | null } & Record<string, any>;
export type Panel = { marks: Mark[]; name: string; width: number; is_map: boolean; centre: number[] | null };
export type Facts = { names?: string[]; labels?: string[]; images?: Uint8Array; selectable?: boolean };
export type Difference = { name: string; effect: number; text: string; bars: number[][]; span: string };
export type Selection = {
  key: number;
  heading: string;
  is_pinned: boolean;
  cohesion: string;
  differences: Difference[];
  images: [string, Uint8Array][] | null;
  rows: Int32Array | null;
  table: [string, string[]][];
  colour: string;
};
export type Scene = {
  columns: Panel[][];
  legends: object[];
  caption: string;
  height: number;
  facts: Facts | null;
  turn: number[];
  selection: Selection | null;
};

export type Hit = { mark: Mark; index: number; row: number | null };

export type Request = { type: string } & Record<string, unknown>;
export type State = {
  live?: boolean;
  playing?: boolean;
  status?: string;
  error?: string;
  has_slider?: boolean;
  /** Added in the browser: why the kernel cannot be reached. */
  outage?: string;
};
export type Answer = { reason: string; state: State; name: string; scene: any; blobs: object };

/** anywidget's model. Only some front ends give its manager a kernel. */
export type Model = {
  get(name: string): any;
  on(event: string, listener: (...values: any[]) => void): void;
  send(request: Request): void;
  widget_manager?: { kernel?: any };
};
