// The data that data.go puts into the page. Sizes are in bytes and times in nanoseconds.

interface Amount { objects: number; bytes: number }
interface Space { used: number; capacity: number }

/** What a timeline needs. */
interface RunHistory {
  spaces: string[];
  elapsed: number;
  collections: Collection[];
  /** The spaces at the program's end, if the recording reaches it. */
  final?: Space[];
}

interface Run {
  motion: "stays" | "slides" | "flips";
  /** Set if the heap has regions. */
  regionSize?: number;
  /** The tenuring threshold follows the cost of collections, not the age table. */
  adaptive?: boolean;
  /** Says that another collector was asked for, or that java would have chosen one. */
  otherCollector?: string;
  history: RunHistory;
  sites: Site[];
  groups: Group[];
  maps: { collection: number; frames: Frame[]; reason?: string }[];
  snapshots: Snapshot[];
  files: SourceFile[];
  notes: Note[];
  holders?: Holder[];
  /** The words of the notes that a lesson is about. */
  topics?: string[];
  /** The last snapshot is a trace that was asked for, and the program went on. */
  running?: boolean;
}

interface Holder {
  name: string;
  now: number;
  peak: number;
  /** Only the measurements at which it changed. */
  history: { at: number; bytes: number }[] | null;
  contents?: (Amount & { group: number })[];
  path?: Path;
}

interface Site {
  name: string;
  own?: boolean;
  method?: string;
  /** An index into Run.files, or -1. */
  file: number;
  line?: number;
  /** The letter that goes with its colour, if it has one of its own. */
  letter?: string;
  born?: number;
  promoted?: number;
  live?: number;
}

interface Group { name: string; site: number }
interface SourceFile { name: string; lines?: string[] }

interface Note {
  word: string;
  finding?: boolean;
  collections?: [first: number, last: number][];
  paths?: Path[];
  /** The index of the collection whose figures it has. */
  example?: number;
}

interface Collection {
  id: number;
  kind: string;
  word: string;
  site?: number;
  at: number;
  pause: number;
  /** A cycle lasts this long, and its pause is the sum of several. */
  span?: number;
  longestStep?: number;
  before: number[];
  after: number[];
  capacity: number[];
  promoted?: number;
  ages?: Ages;
  variant?: string;
  /** Of a cycle during which other collections go on. */
  steps?: CycleStep[];
}

interface CycleStep { name: string; at: number; pause?: number; before?: number[]; after?: number[]; capacity?: number }

interface Ages { bytes: number[] | null; desired: number; threshold: number; maxThreshold: number }

interface Frame { phase: string; spaces: SpaceMap[] | null; grid?: Grid }
interface Grid { kinds: string; cells: [used: number, dead: number, site: number][] | null; chosen?: number[] }
interface SpaceMap extends Space { name: string; old?: boolean; runs: [cells: number, site: number, state: number][] | null }

interface Snapshot {
  moment: string;
  collection: number;
  at: number;
  spaces: Space[];
  areas: Areas;
  live: Amount;
  largest?: Held[];
  held?: Held[];
  roots?: { kind: string; count: number }[];
  threads?: Thread[];
  frame?: Frame;
}

interface Areas {
  metaspaceUsed: number;
  metaspaceThreshold: number;
  metaspaceLimit?: number;
  direct?: Amount;
  directLimit?: number;
}

interface Path { kind: string; root: string; steps: Step[] }
interface Step { group: number; via?: string; strength?: string; repeats?: number; skipped?: number }
interface Held extends Partial<Amount> { path: Path }

interface Thread { name: string; frames?: StackFrame[]; omitted?: number }

interface StackFrame {
  method: string;
  file?: string;
  line?: number;
  pc: number;
  native?: boolean;
  own?: boolean;
  slots?: { index: number; name?: string; group: number; stale?: boolean }[];
}

/** A stop on the way through the run: a collection, an OutOfMemoryError or the end. */
interface Moment {
  /** Its name in a link: gc-3, error-0 or end. */
  key: string;
  title: string;
  /** Names the time of its trace. */
  when: string;
  at: number;
  gc?: Collection;
  /** The trace that was made at this very moment. */
  snapshot?: Snapshot;
  frames: Frame[];
  /** Without a map, the frames show only how full each space is. */
  mapped: boolean;
}
