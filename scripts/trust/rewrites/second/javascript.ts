/** JavaScript functions that the search was not tuned on: 15 rewrites with a slip, and 15 without. */
import type { Rewrite, Right, Wrong } from '../rewrite';

const code = String.raw;

const WRONG: Wrong[] = [
  {
    package: 'lodash',
    file: 'takeRight.js',
    function: 'takeRight',
    text: code`
function takeRight(array, n, guard) {
  if (array == null || !array.length) return [];
  const count = guard || n === undefined ? 1 : Math.max(toInteger(n), 0);
  return Array.prototype.slice.call(array, -count);
}`,
    call: 'takeRight([1, 2, 3, 4], 2)',
    slip: 'takes everything when asked for nothing',
    witness: 'takeRight([1, 2, 3, 4], 0)',
  },
  {
    package: 'lodash',
    file: 'chunk.js',
    function: 'chunk',
    text: code`
function chunk(array, size, guard) {
  const isDefault = guard ? isIterateeCall(array, size, guard) : size === undefined;
  const step = isDefault ? 1 : toInteger(size);
  const chunks = [];
  if (array == null || step < 1) return chunks;
  for (let i = 0; i < array.length; i += step) chunks.push(array.slice(i, i + step));
  return chunks;
}`,
    call: 'chunk(["a", "b", "c", "d", "e"], 2)',
    slip: 'cuts a string or a typed array into its own kind',
    witness: 'chunk("abcde", 2)',
  },
  {
    package: 'lodash',
    file: 'lastIndexOf.js',
    function: 'lastIndexOf',
    text: code`
function lastIndexOf(array, value, fromIndex) {
  if (array == null || !array.length) return -1;
  let index = fromIndex === undefined ? array.length - 1 : toInteger(fromIndex);
  if (index < 0) index = Math.max(array.length + index, 0);
  return Array.prototype.lastIndexOf.call(array, value, index);
}`,
    call: 'lastIndexOf([1, 2, 1, 2], 2)',
    slip: 'never finds NaN',
    witness: 'lastIndexOf([1, NaN, 3], NaN)',
  },
  {
    package: 'lodash',
    file: '_baseRange.js',
    function: 'baseRange',
    text: code`
function baseRange(start, end, step, fromRight) {
  const result = [];
  if (step > 0) for (let value = start; value < end; value += step) result.push(value);
  else if (step < 0) for (let value = start; value > end; value += step) result.push(value);
  else for (let i = start; i < end; i++) result.push(start);
  return fromRight ? result.reverse() : result;
}`,
    call: 'baseRange(0, 20, 5, false)',
    slip: 'lets rounding add an item',
    witness: 'baseRange(0, 1, 0.1, false).length',
  },
  {
    package: 'semver',
    file: 'classes/semver.js',
    function: 'SemVer.comparePre',
    text: code`
comparePre (other) {
  if (!(other instanceof SemVer)) {
    other = new SemVer(other, this.options)
  }
  const ours = this.prerelease
  const theirs = other.prerelease
  if (!ours.length || !theirs.length) {
    return Math.sign(theirs.length - ours.length)
  }
  const shared = Math.min(ours.length, theirs.length)
  for (let i = 0; i < shared; i++) {
    if (ours[i] !== theirs[i]) {
      return ours[i] < theirs[i] ? -1 : 1
    }
  }
  return Math.sign(ours.length - theirs.length)
}`,
    call: 'new SemVer("1.2.3-beta.2").comparePre("1.2.3-beta.10")',
    slip: 'does not put numbers before words',
    witness: 'new SemVer("1.0.0-alpha.1").comparePre("1.0.0-alpha.beta")',
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'combine',
    text: code`
var combine = function combine(a, b) {
    var result = isArray(a) ? a : [a];
    if (isArray(b)) {
        for (var i = 0, length = b.length; i < length; i += 1) result.push(b[i]);
    } else {
        result.push(b);
    }
    return result;
};`,
    call: 'combine("a", "b")',
    slip: 'appends to its argument',
    witness: '((list) => [combine(list, "c"), list])(["a", "b"])',
  },
  {
    package: 'js-yaml',
    file: 'lib/common.js',
    function: 'repeat',
    text: code`
function repeat(string, count) {
  return string.repeat(count);
}`,
    call: 'repeat(" ", 4)',
    slip: 'throws on a negative count',
    witness: 'repeat(" ", -1)',
  },
  {
    package: 'js-yaml',
    file: 'lib/type/int.js',
    function: 'constructYamlInteger',
    text: code`
function constructYamlInteger(data) {
  // Number understands the 0b, 0o and 0x prefixes. Adding 0 turns -0 into 0.
  return Number(data.replace(/_/g, '')) + 0;
}`,
    call: 'constructYamlInteger("1_000")',
    slip: 'cannot read a sign before a prefix',
    witness: 'constructYamlInteger("-0x1F")',
  },
  {
    package: 'marked',
    file: 'lib/marked.esm.js',
    function: 'rtrim',
    text: code`
function rtrim(str, c, invert) {
    if (invert) {
        const last = str.lastIndexOf(c);
        return last === -1 ? str : str.slice(0, last + 1);
    }
    let end = str.length;
    while (end > 0 && str[end - 1] === c) end--;
    return str.slice(0, end);
}`,
    call: 'rtrim("Heading ###", "#")',
    slip: 'keeps the text when inverted and the character is absent',
    witness: 'rtrim("index.html", "/", true)',
  },
  {
    package: 'marked',
    file: 'lib/marked.esm.js',
    function: 'indentCodeCompensation',
    text: code`
function indentCodeCompensation(raw, text) {
    const indent = /^(\s+)\x60{3}/.exec(raw);
    if (indent === null) return text;
    return text.replace(new RegExp('^\\s{' + indent[1].length + '}', 'gm'), '');
}`,
    call: 'indentCodeCompensation("  ```js\\n  a();\\n  b();\\n  ```", "  a();\\n  b();")',
    slip: 'counts the break of an empty line as indentation',
    witness: 'indentCodeCompensation("  ```\\n  a();\\n\\n  b();\\n  ```", "  a();\\n\\n  b();")',
  },
  {
    package: 'mustache',
    file: 'mustache.js',
    function: 'Context.lookup',
    text: code`
Context.prototype.lookup = function lookup (name) {
  var cache = this.cache;
  if (!cache.hasOwnProperty(name)) {
    var names = name.indexOf('.') > 0 ? name.split('.') : [ name ];
    var found;
    for (var context = this; context && found === undefined; context = context.parent) {
      found = context.view;
      for (var i = 0; i < names.length; i++)
        found = found == null ? undefined : found[names[i]];
    }
    cache[name] = found;
  }
  var value = cache[name];
  return isFunction(value) ? value.call(this.view) : value;
};`,
    setup: 'const { Context: View } = module.exports;',
    call: 'new View({ user: { name: "Ada" } }).push({ id: 7 }).lookup("user.name")',
    slip: 'looks past a property that is set to undefined',
    witness: 'new View({ name: "Shop" }).push({ name: undefined }).lookup("name")',
  },
  {
    package: 'diff',
    file: 'lib/convert/xml.js',
    function: 'escapeHTML',
    text: code`
var ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
function escapeHTML(s) {
  return s.replace(/[&<>"']/g, function (character) {
    return ENTITIES[character];
  });
}`,
    call: `escapeHTML('<a href="x">R&D</a>')`,
    slip: 'escapes apostrophes too',
    witness: `escapeHTML("it's")`,
  },
  {
    package: 'diff',
    file: 'lib/util/string.js',
    function: 'replaceSuffix',
    text: code`
function replaceSuffix(string, oldSuffix, newSuffix) {
  if (!string.endsWith(oldSuffix)) {
    throw Error('string ' + JSON.stringify(string) + " doesn't end with suffix " + JSON.stringify(oldSuffix) + '; this is a bug');
  }
  return string.slice(0, -oldSuffix.length) + newSuffix;
}`,
    call: 'replaceSuffix("notes.txt", ".txt", ".md")',
    slip: 'drops the text when the old suffix is empty',
    witness: 'replaceSuffix("notes", "", ".md")',
  },
  {
    package: 'picomatch',
    file: 'lib/parse.js',
    function: 'expandRange',
    text: code`
const expandRange = (args, options) => {
  if (typeof options.expandRange === 'function') {
    return options.expandRange(...args, options);
  }

  // Once its ends are sorted a range is always valid, so there is no need to compile it.
  return '[' + args.sort().join('-') + ']';
};`,
    call: 'expandRange(["a", "e"], {})',
    slip: 'loses the fallback for ends of several characters',
    witness: 'expandRange(["15", "20"], {})',
  },
  {
    package: 'find-my-way',
    file: 'lib/strategies/accept-version.js',
    function: 'SemVerStore.set',
    text: code`
SemVerStore.prototype.set = function (version, store) {
  if (typeof version !== 'string') {
    throw new TypeError('Version should be a string')
  }
  const [major, minor = 0, patch = 0] = version.split('.').map(Number)
  if (Number.isNaN(major)) {
    throw new TypeError('Major version must be a numeric value')
  }
  const table = this.store
  const line = major + '.' + minor
  if (major >= this.maxMajor) {
    this.maxMajor = major
    table.x = table['*'] = table['x.x'] = table['x.x.x'] = store
  }
  if (minor >= (this.maxMinors[major] || 0)) {
    this.maxMinors[major] = minor
    table[major + '.x'] = table[major + '.x.x'] = store
  }
  if (patch >= (this.maxPatches[line] || 0)) {
    this.maxPatches[line] = patch
    table[line + '.x'] = store
  }
  table[line + '.' + patch] = store
  return this
}`,
    call: 'new SemVerStore().set("1.2.3", "handler").get("1.x")',
    slip: 'no longer reads a part that is not a number as 0',
    witness: 'new SemVerStore().set("1.2.0-beta", "handler").get("1.2.x")',
  },
];

const VALUE = 'draw.pick(0, -0, 1, 1, 2.5, NaN, "1", "a", null, undefined)';
const VERSION =
  '[0, 0, 0].map(() => draw.int(0, 1)).join(".") + draw.pick("", "", "-0", "-rc.1", "-rc.2")';

const RIGHT: Right[] = [
  {
    package: 'lodash',
    file: '_baseSortedUniq.js',
    function: 'baseSortedUniq',
    text: code`
function baseSortedUniq(array, iteratee) {
  const result = [];
  let last;
  for (let i = 0, length = array.length; i < length; i++) {
    const value = array[i];
    const key = iteratee ? iteratee(value) : value;
    if (i > 0 && (key === last || (key !== key && last !== last))) continue;
    last = key;
    result.push(value === 0 ? 0 : value);
  }
  return result;
}`,
    call: 'baseSortedUniq([1, 1, 2, 3, 3])',
    sample: `baseSortedUniq(draw.many(() => ${VALUE}, 10), draw.pick(undefined, Math.floor, String))`,
  },
  {
    package: 'lodash',
    file: 'endsWith.js',
    function: 'endsWith',
    text: code`
function endsWith(string, target, position) {
  const text = toString(string);
  const ending = baseToString(target);
  return text.endsWith(ending, position === undefined ? text.length : toInteger(position));
}`,
    call: 'endsWith("report.pdf", ".pdf")',
    sample:
      'endsWith(draw.pick(null, 121, draw.text("ab", 5), draw.text("ab", 5)), draw.pick(1, undefined, draw.text("ab", 2), draw.text("ab", 2)), draw.pick(undefined, null, NaN, Infinity, "2", 1.5, draw.int(-2, 6)))',
  },
  {
    package: 'lodash',
    file: 'sum.js',
    function: 'sum',
    text: code`
function sum(array) {
  if (!array || !array.length) return 0;
  let total;
  for (let i = 0, length = array.length; i < length; i++) {
    const value = array[i];
    if (value === undefined) continue;
    total = total === undefined ? value : total + value;
  }
  return total;
}`,
    call: 'sum([4, 2, 8, 6])',
    sample: `sum(draw.many(() => ${VALUE}, 5))`,
  },
  {
    package: 'semver',
    file: 'classes/semver.js',
    function: 'SemVer.compareBuild',
    text: code`
compareBuild (other) {
  const ours = this.build
  const theirs = (other instanceof SemVer ? other : new SemVer(other, this.options)).build
  const shared = Math.min(ours.length, theirs.length)
  for (let i = 0; i < shared; i++) {
    if (ours[i] !== theirs[i]) {
      return compareIdentifiers(ours[i], theirs[i])
    }
  }
  return Math.sign(ours.length - theirs.length)
}`,
    call: 'new SemVer("1.2.3+build.5").compareBuild("1.2.3+build.12")',
    sample:
      '((make) => new SemVer(make()).compareBuild(make()))(() => "1.0.0" + draw.many(() => "." + draw.pick("1", "01", "10", "a"), 3).join("").replace(".", "+"))',
  },
  {
    package: 'semver',
    file: 'classes/range.js',
    function: 'testSet',
    text: code`
const testSet = (set, version, options) => {
  if (!set.every((comparator) => comparator.test(version))) {
    return false
  }
  if (!version.prerelease.length || options.includePrerelease) {
    return true
  }
  return set.some(({ semver }) =>
    semver !== Comparator.ANY &&
    semver.prerelease.length > 0 &&
    semver.major === version.major &&
    semver.minor === version.minor &&
    semver.patch === version.patch)
}`,
    call: 'testSet(new Range("^1.2.0").set[0], new SemVer("1.4.2"), {})',
    sample: `testSet(new Range(draw.pick("*", draw.pick("^", "~", ">=", "<") + ${VERSION})).set[0], new SemVer(${VERSION}), { includePrerelease: draw.pick(true, false, false) })`,
  },
  {
    package: 'qs',
    file: 'lib/utils.js',
    function: 'maybeMap',
    text: code`
var maybeMap = function maybeMap(val, fn) {
    if (!isArray(val)) {
        return fn(val);
    }
    return Array.from(val, function (item) {
        return fn(item);
    });
};`,
    call: 'maybeMap(["a b", "c"], encodeURIComponent)',
    sample: `maybeMap(draw.pick("12", null, [1, , 3], draw.many(() => ${VALUE}, 5)), draw.pick(String, parseInt, Array.of.bind(Array)))`,
  },
  {
    package: 'js-yaml',
    file: 'lib/dumper.js',
    function: 'encodeHex',
    text: code`
function encodeHex(character) {
  var digits = character.toString(16).toUpperCase();
  if (character <= 0xFF) return '\\x' + digits.padStart(2, '0');
  if (character <= 0xFFFF) return '\\u' + digits.padStart(4, '0');
  if (character <= 0xFFFFFFFF) return '\\U' + digits.padStart(8, '0');
  throw new YAMLException('code point within a string may not be greater than 0xFFFFFFFF');
}`,
    call: 'encodeHex(0x2028)',
    sample: 'encodeHex(2 ** draw.int(1, 33) + draw.int(-2, 2))',
  },
  {
    package: 'js-yaml',
    file: 'lib/type/binary.js',
    function: 'resolveYamlBinary',
    text: code`
function resolveYamlBinary(data) {
  if (data === null) return false;
  var digits = data.replace(/[\r\n]/g, '');
  return digits.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(digits);
}`,
    call: 'resolveYamlBinary("aGVsbG8=")',
    sample: code`resolveYamlBinary(draw.text(["aG", "Z9", "+/", "==", "a", "\n", "\r", " ", "é"], 6))`,
  },
  {
    package: 'diff',
    file: 'lib/util/string.js',
    function: 'longestCommonSuffix',
    text: code`
function longestCommonSuffix(str1, str2) {
  if (!str1 || !str2) return '';
  var i = str1.length;
  var j = str2.length;
  while (i > 0 && j > 0 && str1.charCodeAt(i - 1) === str2.charCodeAt(j - 1)) {
    i--;
    j--;
  }
  return str1.slice(i);
}`,
    call: 'longestCommonSuffix("walking", "talking")',
    sample: 'longestCommonSuffix(draw.text("aab😀", 6), draw.text("aab😀", 6))',
  },
  {
    package: 'diff',
    file: 'lib/convert/xml.js',
    function: 'convertChangesToXML',
    text: code`
function convertChangesToXML(changes) {
  var xml = '';
  for (var i = 0; i < changes.length; i++) {
    var tag = changes[i].added ? 'ins' : changes[i].removed ? 'del' : '';
    var text = escapeHTML(changes[i].value);
    xml += tag ? '<' + tag + '>' + text + '</' + tag + '>' : text;
  }
  return xml;
}`,
    call: 'convertChangesToXML([{ value: "a " }, { value: "<b>", removed: true }, { value: "c", added: true }])',
    sample:
      'convertChangesToXML(draw.many(() => ({ value: draw.text("a<&> ", 4), added: draw.pick(true, false, undefined), removed: draw.pick(true, false) }), 5))',
  },
  {
    package: 'marked',
    file: 'lib/marked.esm.js',
    function: 'findClosingBracket',
    text: code`
function findClosingBracket(str, b) {
    const open = b[0];
    const close = b[1];
    const last = str.lastIndexOf(close);
    for (let i = 0, depth = 0; i <= last; i++) {
        const char = str[i];
        if (char === '\\') i++;
        else if (char === open) depth++;
        else if (char === close && depth-- === 0) return i;
    }
    return -1;
}`,
    call: 'findClosingBracket("wiki/Set_(maths)) and more", "()")',
    sample: code`findClosingBracket(draw.text("(())[]]\\a", 12), draw.pick("()", "[]"))`,
  },
  {
    package: 'mustache',
    file: 'mustache.js',
    function: 'Scanner.scanUntil',
    text: code`
Scanner.prototype.scanUntil = function scanUntil (re) {
  var tail = this.tail;
  var index = tail.search(re);
  var end = index < 0 ? tail.length : index;
  this.tail = tail.slice(end);
  this.pos += end;
  return tail.slice(0, end);
};`,
    setup: 'const { Scanner: Reader } = module.exports;',
    call: code`new Reader("Hello {{name}}!").scanUntil(/\{\{/)`,
    sample: code`draw.watched(new Reader(draw.text("ab {{}", 10))).scanUntil(draw.pick(/\{\{/, /\s*\}/, /$/, /b/g))`,
  },
  {
    package: 'picomatch',
    file: 'lib/utils.js',
    function: 'escapeLast',
    text: code`
exports.escapeLast = (input, char, lastIdx) => {
  let idx = input.lastIndexOf(char, lastIdx);
  while (idx > 0 && input[idx - 1] === '\\') {
    idx = input.lastIndexOf(char, idx - 1);
  }
  return idx === -1 ? input : input.slice(0, idx) + '\\' + input.slice(idx);
};`,
    call: 'exports.escapeLast("a(b(c", "(")',
    sample: code`exports.escapeLast(draw.text("a(([\\", 10), draw.pick("(", "[", "\\"), draw.pick(undefined, draw.int(-1, 9)))`,
  },
  {
    package: 'lodash',
    file: 'zipObject.js',
    function: 'zipObject',
    text: code`
function zipObject(props, values) {
  const result = {};
  if (!props) return result;
  const known = values ? values.length : 0;
  for (let i = 0, length = props.length; i < length; i++) {
    const key = props[i];
    const value = i < known ? values[i] : undefined;
    // assignValue handles a repeated key, and one that Object.prototype has.
    if (key in result) assignValue(result, key, value);
    else result[key] = value;
  }
  return result;
}`,
    call: 'zipObject(["a", "b"], [1, 2])',
    sample: `zipObject(draw.many(() => draw.pick("a", "b", 1, null, "__proto__", "toString"), 6), draw.pick(undefined, "xy", draw.many(() => ${VALUE}, 6)))`,
  },
  {
    package: 'js-yaml',
    file: 'lib/dumper.js',
    function: 'blockHeader',
    text: code`
function blockHeader(string, indentPerLevel) {
  var start = 0;
  while (string.charCodeAt(start) === CHAR_LINE_FEED) start++;
  var indicator = string.charCodeAt(start) === CHAR_SPACE ? String(indentPerLevel) : '';
  if (!string.endsWith('\n')) return indicator + '-\n';
  return indicator + (string.length === 1 || string.endsWith('\n\n') ? '+\n' : '\n');
}`,
    call: code`blockHeader("first\nsecond\n", 2)`,
    sample: code`blockHeader(draw.text("\n\n a\t\r", 5), draw.int(1, 4))`,
  },
];

export const JAVASCRIPT: Rewrite[] = [...WRONG, ...RIGHT];
