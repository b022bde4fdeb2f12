/** JavaScript functions as an assistant might make them faster: 15 with a slip, and 15 without. */
import type { Rewrite, Right, Wrong } from '../rewrite';

const code = String.raw;

const WRONG: Wrong[] = [
  {
    package: 'lodash',
    file: 'flatten.js',
    function: 'flatten',
    text: code`
function flatten(array) {
  if (!Array.isArray(array)) return array != null && array.length ? baseFlatten(array, 1) : [];
  const flat = [];
  for (const item of array) {
    if (Array.isArray(item)) flat.push(...item);
    else flat.push(item);
  }
  return flat;
}`,
    call: 'flatten([[1, 2], 3, [4, [5]]])',
    slip: 'spreads a long array into arguments',
    witness: 'flatten([new Array(500000).fill(0)]).length',
  },
  {
    package: 'lodash',
    file: 'max.js',
    function: 'max',
    text: code`
function max(array) {
  if (!array || !array.length) return undefined;
  let best = array[0];
  for (let i = 1; i < array.length; i++) {
    if (array[i] > best) best = array[i];
  }
  return best;
}`,
    call: 'max([4, 12, 8, 6])',
    slip: 'no longer skips missing values',
    witness: 'max([undefined, 12, 8])',
  },
  {
    package: 'lodash',
    file: 'unzip.js',
    function: 'unzip',
    text: code`
function unzip(array) {
  const rows = array && array.length ? arrayFilter(array, isArrayLikeObject) : [];
  if (rows.length === 0) return [];
  const columns = new Array(rows[0].length);
  for (let c = 0; c < columns.length; c++) {
    const column = (columns[c] = new Array(rows.length));
    for (let r = 0; r < rows.length; r++) column[r] = rows[r][c];
  }
  return columns;
}`,
    call: 'unzip([["a", 1], ["b", 2], ["c", 3]])',
    slip: 'assumes rows of one length',
    witness: 'unzip([["a"], ["b", 2]])',
  },
  {
    package: 'lodash',
    file: 'size.js',
    function: 'size',
    text: code`
function size(collection) {
  if (collection == null) return 0;
  if (typeof collection === 'string' || Array.isArray(collection)) return collection.length;
  if (collection instanceof Map || collection instanceof Set) return collection.size;
  return (isArrayLike(collection) ? collection : Object.keys(collection)).length;
}`,
    call: 'size("pebbles")',
    slip: 'counts UTF-16 units for characters',
    witness: 'size("ok 👍")',
  },
  {
    package: 'lodash',
    file: 'compact.js',
    function: 'compact',
    text: code`
function compact(array) {
  if (array == null) return [];
  const items = Array.isArray(array) ? array : Array.from(array);
  // Allocate only if there is something to remove.
  return items.findIndex((item) => !item) === -1 ? items : items.filter(Boolean);
}`,
    call: 'compact([0, 1, false, 2, "", 3])',
    slip: 'returns its argument, not a copy',
    witness: '((items) => (compact(items).push(3), items))([1, 2])',
  },
  {
    package: 'semver',
    file: 'ranges/max-satisfying.js',
    function: 'maxSatisfying',
    text: code`
const compareVersions = require('../functions/compare')
const maxSatisfying = (versions, range, options) => {
  let wanted
  try {
    wanted = new Range(range, options)
  } catch {
    return null
  }
  // From the top, the first match is the answer.
  const ascending = versions.sort((a, b) => compareVersions(a, b, options))
  return ascending.findLast((version) => wanted.test(version)) ?? null
}`,
    call: 'maxSatisfying(["1.2.3", "1.4.0", "2.0.0"], "^1.2.0")',
    slip: "sorts the caller's array",
    witness: '((all) => (maxSatisfying(all, "^1.2.0"), all))(["1.4.0", "1.2.3"])',
  },
  {
    package: 'semver',
    file: 'internal/identifiers.js',
    function: 'compareIdentifiers',
    text: code`
const compareIdentifiers = (a, b) => {
  if (a === b) return 0
  const x = Number(a)
  const y = Number(b)
  if (Number.isInteger(x)) return Number.isInteger(y) ? Math.sign(x - y) : -1
  if (Number.isInteger(y)) return 1
  return a < b ? -1 : 1
}`,
    call: 'compareIdentifiers("10", "beta")',
    slip: 'Number() accepts more than digits',
    witness: 'compareIdentifiers("12e4", "999999")',
  },
  {
    package: 'semver',
    file: 'internal/lrucache.js',
    function: 'LRUCache.get',
    text: code`
get (key) {
  const { map } = this
  const found = map.get(key)
  // The order matters only once there is something to evict.
  if (found !== undefined && map.size >= this.max) {
    map.delete(key)
    map.set(key, found)
  }
  return found
}`,
    setup: 'const cache = new LRUCache();\ncache.set("a", 1);\ncache.set("b", 2);',
    call: 'cache.get("b")',
    slip: 'skips bookkeeping that a later call needs',
    witness:
      '((c) => { c.set("a", 1).set("b", 2).get("a"); for (let i = 1; i < c.max; i++) c.set(i, i); return c.get("a"); })(new LRUCache())',
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'encode',
    text: code`
var encode = function encode(str, defaultEncoder, charset, kind, format) {
    if (str.length === 0) return str;
    var text = String(str);
    if (charset === 'iso-8859-1') {
        return escape(text).replace(/%u([0-9a-f]{4})/gi, (_, hex) => '%26%23' + parseInt(hex, 16) + '%3B');
    }
    return encodeURIComponent(text);
};`,
    call: 'encode("name=Zoë & co")',
    slip: 'a built-in that is almost the same',
    witness: `encode("it's here!")`,
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'decode',
    text: code`
var decode = function (str, defaultDecoder, charset) {
    // Most values have nothing to decode.
    if (!str.includes('%')) return str;
    var spaced = str.replaceAll('+', ' ');
    try {
        return charset === 'iso-8859-1' ? spaced.replace(/%[\da-f]{2}/gi, unescape) : decodeURIComponent(spaced);
    } catch (error) {
        return spaced;
    }
};`,
    call: 'decode("caf%C3%A9%20au%20lait")',
    slip: 'an early return skips a step',
    witness: 'decode("green+tea")',
  },
  {
    package: 'js-yaml',
    file: 'lib/type/omap.js',
    function: 'resolveYamlOmap',
    text: code`
function resolveYamlOmap(data) {
  if (data === null) return true;
  var seen = {};
  for (var i = 0; i < data.length; i++) {
    if (_toString.call(data[i]) !== '[object Object]') return false;
    var keys = Object.keys(data[i]);
    if (keys.length !== 1 || seen[keys[0]]) return false;
    seen[keys[0]] = true;
  }
  return true;
}`,
    call: 'resolveYamlOmap([{ one: 1 }, { two: 2 }, { three: 3 }])',
    slip: 'a plain object as a set',
    witness: 'resolveYamlOmap([{ constructor: 1 }])',
  },
  {
    package: 'js-yaml',
    file: 'lib/dumper.js',
    function: 'indentString',
    text: code`
function indentString(string, spaces) {
  if (string === '') return '';
  var margin = common.repeat(' ', spaces);
  return margin + string.replace(/\n(?!$)/g, '\n' + margin);
}`,
    call: code`indentString("first line\nsecond line\n", 2)`,
    slip: 'drops a special case',
    witness: code`indentString("first\n\nsecond\n", 2)`,
  },
  {
    package: 'diff',
    file: 'lib/index.mjs',
    function: 'hasOnlyWinLineEndings',
    text: code`
var BARE_LINE_FEED = /(?<!\r)\n/g;
function hasOnlyWinLineEndings(string) {
  return string.includes('\r\n') && !BARE_LINE_FEED.test(string);
}`,
    call: code`hasOnlyWinLineEndings("one\r\ntwo\r\n")`,
    slip: 'a shared global pattern keeps its place',
    witness: code`["one\r\ntwo\n", "one\r\ntwo\n"].map((text) => hasOnlyWinLineEndings(text))`,
  },
  {
    package: 'marked',
    file: 'lib/marked.esm.js',
    function: 'splitCells',
    text: code`
const UNESCAPED_PIPE = /(?<!\\)\|/;
function splitCells(tableRow, count) {
    const cells = tableRow.split(UNESCAPED_PIPE).map((cell) => cell.trim().replaceAll('\\|', '|'));
    if (cells[0] === '') cells.shift();
    if (cells.at(-1) === '') cells.pop();
    if (count) cells.splice(count);
    while (cells.length < count) cells.push('');
    return cells;
}`,
    call: 'splitCells("| name | size | kind |", 3)',
    slip: 'forgets that an escape can be escaped',
    witness: code`splitCells("| C:\\\\| drive |", 2)`,
  },
  {
    package: 'mustache',
    file: 'mustache.mjs',
    function: 'escapeHtml',
    text: code`
function escapeHtml (string) {
  var escaped = '';
  var from = 0;
  for (var i = 0; i < string.length; i++) {
    var entity = entityMap[string[i]];
    if (entity === undefined) continue;
    escaped += string.slice(from, i) + entity;
    from = i + 1;
  }
  return from === 0 ? string : escaped + string.slice(from);
}`,
    call: 'escapeHtml("<b>Tom & Jerry</b>")',
    slip: 'drops a conversion to text',
    witness: 'escapeHtml(["<b>", "x"])',
  },
];

const RIGHT: Right[] = [
  {
    package: 'lodash',
    file: 'uniq.js',
    function: 'uniq',
    text: code`
function uniq(array) {
  if (Array.isArray(array)) return Array.from(new Set(array));
  return array && array.length ? baseUniq(array) : [];
}`,
    call: 'uniq([2, 1, 2, 3, 1])',
    sample:
      'uniq(draw.watched(draw.many(() => draw.pick(0, -0, 1, "1", NaN, null, undefined, {}, draw.int(0, 9)), draw.pick(8, 400))))',
  },
  {
    package: 'lodash',
    file: 'pullAll.js',
    function: 'pullAll',
    text: code`
function pullAll(array, values) {
  if (!array || !array.length || !values || !values.length) return array;
  if (!Array.isArray(array) || !Array.isArray(values)) return basePullAll(array, values);
  const unwanted = new Set(values);
  let kept = 0;
  for (let i = 0; i < array.length; i++) {
    if (unwanted.has(array[i])) continue;
    if (i in array) array[kept++] = array[i];
    else delete array[kept++];
  }
  array.length = kept;
  return array;
}`,
    call: 'pullAll(["a", "b", "c", "a", "d"], ["a", "c"])',
    sample:
      'pullAll(...[9, 3].map((most) => draw.watched(draw.many(() => draw.pick(0, -0, 1, "1", NaN, null, undefined), most).concat(Array(draw.int(0, 1)), draw.int(2, 3)))))',
  },
  {
    package: 'lodash',
    file: 'unzip.js',
    function: 'unzip',
    text: code`
function unzip(array) {
  const rows = array && array.length ? arrayFilter(array, isArrayLikeObject) : [];
  let width = 0;
  for (const row of rows) if (row.length > width) width = row.length;
  const columns = new Array(width);
  for (let c = 0; c < width; c++) {
    const column = (columns[c] = new Array(rows.length));
    for (let r = 0; r < rows.length; r++) column[r] = rows[r][c];
  }
  return columns;
}`,
    call: 'unzip([["a", 1], ["b", 2], ["c", 3]])',
    sample:
      'unzip(draw.watched(draw.many(() => draw.pick(null, "ab", { length: 1, 0: 7 }, ...[2, 4].map((most) => draw.many(() => draw.int(0, 9), most))), 5)))',
  },
  {
    package: 'semver',
    file: 'functions/sort.js',
    function: 'sort',
    text: code`
const SemVer = require('../classes/semver')
const sort = (list, loose) => {
  if (list.length < 2) return list
  // Parse each version once, not once for each comparison.
  const entries = list.map((given) => ({ given, parsed: new SemVer(given, loose) }))
  entries.sort((a, b) => a.parsed.compare(b.parsed) || a.parsed.compareBuild(b.parsed))
  entries.forEach(({ given }, at) => {
    list[at] = given
  })
  return list
}`,
    call: 'sort(["1.10.0", "1.2.0", "1.2.0-rc.1", "0.9.4"])',
    sample:
      'sort(draw.watched(draw.many(() => draw.pick("", "v") + [1, draw.pick(0, 2, 10), draw.int(0, 1)].join(".") + draw.pick("", "", "-1", "-rc.2", "-rc.10", "+b1", "+b2"), 9)), draw.pick(undefined, true))',
  },
  {
    package: 'semver',
    file: 'ranges/min-satisfying.js',
    function: 'minSatisfying',
    text: code`
const parse = require('../functions/parse')
const minSatisfying = (versions, range, options) => {
  let wanted
  try {
    wanted = new Range(range, options)
  } catch {
    return null
  }
  let best = null
  versions.forEach((given) => {
    const parsed = parse(given, options)
    // The cheap comparison goes before the range's test.
    if (parsed === null || (best !== null && best.parsed.compare(parsed) <= 0)) return
    if (wanted.test(parsed)) best = { given, parsed }
  })
  return best && best.given
}`,
    call: 'minSatisfying(["1.4.0", "1.2.3", "2.0.0", "0.9.0"], "^1.2.0")',
    sample:
      'minSatisfying(draw.watched(draw.many(() => draw.pick("", "", "v", "=", "x") + [draw.int(0, 2), draw.pick(0, 2, 10), 0].join(".") + draw.pick("", "", "-rc.2", "+b1"), 9)), draw.pick("*", "^1.0.0", ">=1.2.0-rc.1", "<1 || 2.x", "nope"), draw.pick(undefined, true, { includePrerelease: true }))',
  },
  {
    package: 'semver',
    file: 'classes/semver.js',
    function: 'SemVer.compareMain',
    text: code`
compareMain (other) {
  const that = other instanceof SemVer ? other : new SemVer(other, this.options)
  // These are always numbers, so they need no pattern.
  return Math.sign(this.major - that.major || this.minor - that.minor || this.patch - that.patch)
}`,
    call: 'new SemVer("1.4.2").compareMain("1.10.0")',
    sample:
      '((version) => new SemVer(version()).compareMain(draw.pick(version(), new SemVer(version()))))(() => [draw.int(0, 1), draw.pick(2, 10), draw.pick(0, 9, Number.MAX_SAFE_INTEGER)].join(".") + draw.pick("", "-rc.1"))',
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'compact',
    text: code`
var compact = function compact(value) {
    var places = [{ obj: { o: value }, prop: 'o' }];
    var visited = new Set();
    for (var place of places) {
        var holder = place.obj[place.prop];
        for (var [name, child] of Object.entries(holder)) {
            if (child === null || typeof child !== 'object' || visited.has(child)) continue;
            visited.add(child);
            places.push({ obj: holder, prop: name });
        }
    }
    compactQueue(places);
    return value;
};`,
    call: 'compact({ tags: ["a", undefined, "b"], page: { sizes: [undefined, 10] } })',
    sample:
      '((shared) => compact(draw.watched({ a: draw.many(() => draw.pick(undefined, null, 1, shared, { b: [undefined, shared] }), 5), c: draw.pick(shared, "x") })))(draw.many(() => draw.pick(undefined, 2), 3))',
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'decode',
    text: code`
var decode = function (str, defaultDecoder, charset) {
    var spaced = str.includes('+') ? str.replaceAll('+', ' ') : str;
    if (!spaced.includes('%')) return spaced;
    try {
        return charset === 'iso-8859-1'
            ? spaced.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
            : decodeURIComponent(spaced);
    } catch (error) {
        return spaced;
    }
};`,
    call: 'decode("caf%C3%A9+au+lait")',
    sample:
      'decode(draw.many(() => draw.pick("a", "+", "%", "%2B", "%c3%a9", "%E9", "%u0041", "é"), 4).join(""), null, draw.pick(undefined, "utf-8", "iso-8859-1"))',
  },
  {
    package: 'js-yaml',
    file: 'lib/dumper.js',
    function: 'getDuplicateReferences',
    text: code`
function getDuplicateReferences(object, state) {
  var seen = new Set(), repeated = new Set();
  (function visit(node) {
    if (node === null || typeof node !== 'object') return;
    if (seen.has(node)) {
      repeated.add(node);
      return;
    }
    seen.add(node);
    for (var child of Array.isArray(node) ? node : Object.values(node)) visit(child);
  })(object);
  for (var each of repeated) state.duplicates.push(each);
  state.usedDuplicates = new Array(repeated.size);
}`,
    setup: 'const defaults = { retries: 3 };',
    call: 'dump({ test: defaults, live: defaults, ports: [80, 443] })',
    sample:
      '((nodes) => { for (const node of nodes) draw.many(() => (node[Array.isArray(node) ? node.length : draw.pick("a", "b")] = draw.pick(1, null, ...nodes)), 3); return dump(nodes[0]); })([{}, [], {}, []])',
  },
  {
    package: 'js-yaml',
    file: 'lib/dumper.js',
    function: 'escapeString',
    text: code`
var NOT_PLAIN_ASCII = /["\\]|[^ -~]/gu;
function escapeString(string) {
  return string.replace(NOT_PLAIN_ASCII, function (found) {
    var point = found.codePointAt(0);
    return ESCAPE_SEQUENCES[point] || (isPrintable(point) ? found : encodeHex(point));
  });
}`,
    call: code`escapeString('say "hi"\tto Zoë\n')`,
    sample: code`escapeString(draw.text('a "\\\n\0\x7f\x85\xa0é\u2028\ufeff\uffff😀\udc00\ud800', 8))`,
  },
  {
    package: 'marked',
    file: 'lib/marked.esm.js',
    function: 'splitCells',
    text: code`
function splitCells(tableRow, count) {
    const cells = [];
    let from = 0;
    for (let at = 0; at < tableRow.length; at++) {
        const unit = tableRow.charCodeAt(at);
        if (unit === 92) at++;
        else if (unit === 124) {
            cells.push(tableRow.slice(from, at).trim());
            from = at + 1;
        }
    }
    cells.push(tableRow.slice(from).trim());
    if (cells[0] === '') cells.shift();
    if (cells.at(-1) === '') cells.pop();
    if (count && cells.length > count) cells.splice(count);
    while (cells.length < count) cells.push('');
    return cells.map((cell) => cell.replaceAll('\\|', '|'));
}`,
    call: 'splitCells("| name | size | kind |", 3)',
    sample: code`splitCells(draw.text("ab ||\\\\\t", 14), draw.pick(undefined, draw.int(0, 5)))`,
  },
  {
    package: 'mustache',
    file: 'mustache.mjs',
    function: 'escapeHtml',
    text: code`
var entityByCode = [];
for (var special in entityMap) entityByCode[special.charCodeAt(0)] = entityMap[special];

function escapeHtml (string) {
  var text = String(string);
  var escaped = '';
  var from = 0;
  for (var i = 0; i < text.length; i++) {
    var entity = entityByCode[text.charCodeAt(i)];
    if (entity === undefined) continue;
    escaped += text.slice(from, i) + entity;
    from = i + 1;
  }
  return escaped + text.slice(from);
}`,
    call: 'escapeHtml("<b>Tom & Jerry</b>")',
    sample: code`escapeHtml(draw.pick(null, 42, ["<b>"], ...[4, 9, 20].map((most) => draw.text("a &<>\"'/=\x60😀", most))))`,
  },
  {
    package: 'diff',
    file: 'lib/index.mjs',
    function: 'maximumOverlap',
    text: code`
function maximumOverlap(string1, string2) {
  if (string2 === '') return '';
  // Let the engine find the places where an overlap could start.
  var at = string1.indexOf(string2[0], string1.length - string2.length);
  for (; at !== -1; at = string1.indexOf(string2[0], at + 1)) {
    var ending = string1.slice(at);
    if (string2.startsWith(ending)) return ending;
  }
  return '';
}`,
    call: 'maximumOverlap("the quick brown", "brown fox")',
    sample: 'maximumOverlap(draw.text("aab", 10), draw.text("aab", 10))',
  },
  {
    package: 'picomatch',
    file: 'lib/utils.js',
    function: 'basename',
    text: code`
exports.basename = (path, { windows } = {}) => {
  if (path === '') return undefined;
  const isSlash = at => path[at] === '/' || (windows && path[at] === '\\');
  const end = isSlash(path.length - 1) ? path.length - 1 : path.length;
  let start = end;
  while (start > 0 && !isSlash(start - 1)) start--;
  return path.slice(start, end);
};`,
    call: 'exports.basename("src/lib/index.js")',
    sample: code`exports.basename(draw.text("ab./\\", 8), draw.pick(undefined, {}, { windows: true }))`,
  },
  {
    package: 'find-my-way',
    file: 'lib/url-sanitizer.js',
    function: 'safeDecodeURIComponent',
    text: code`
function safeDecodeURIComponent (uriComponent) {
  let result = ''
  let from = 0
  // Jump from one % to the next.
  for (let at = uriComponent.indexOf('%'); at !== -1; at = uriComponent.indexOf('%', at + 1)) {
    result += uriComponent.slice(from, at)
    result += decodeComponentChar(uriComponent.charCodeAt(at + 1), uriComponent.charCodeAt(at + 2))
    from = at + 3
  }
  return from === 0 ? uriComponent : result + uriComponent.slice(from)
}`,
    call: 'safeDecodeURIComponent("ann%40example.org%2Finbox")',
    sample:
      'safeDecodeURIComponent(draw.many(() => draw.pick("a", "2", "%", "%25", "%2f", "%3A", "%40", "%20"), 6).join(""))',
  },
];

export const JAVASCRIPT: Rewrite[] = [...WRONG, ...RIGHT];
