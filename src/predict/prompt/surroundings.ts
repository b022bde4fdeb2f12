/** The words by which code asks about the machine that it runs on, in either language. */

interface Question {
  what: string;
  /** A name that could mean anything else has its module in front. */
  words: string;
  /** A set-up or test that matches this gives the answer itself. */
  arranged?: RegExp;
}

const QUESTIONS: Question[] = [
  {
    what: 'which files there are',
    words: `listdir( scandir( iterdir( glob( iglob( rglob( globSync( os.walk readdir( readdirSync(
      opendir( opendirSync( exists( lexists( existsSync( os.access fs.access promises.access
      accessSync( isfile( isdir( islink( is_file( is_dir( is_symlink( stat( lstat( statSync(
      lstatSync( getsize( getmtime( getctime( getatime( readlink( readlinkSync( shutil.which`,
    arranged: /mkdtemp|Temporary(Directory|File)|\btmp_path\b|\btmpdir\b(?!\()/,
  },
  {
    what: 'an environment variable',
    words: 'environ getenv( expandvars( process.env',
    arranged: /\b(environ|process\.env)(\[.*?\]|\.\w+) ?=[^=]|setenv\(|stubEnv\(|patch\.dict\(/,
  },
  {
    what: 'a fact about this machine',
    words: `cpu_count( process_cpu_count( sched_getaffinity( os.cpus availableParallelism( totalmem(
      freemem( disk_usage( getloadavg( loadavg( os.uptime get_terminal_size( isatty( isTTY
      sys.platform os.name uname( platform.system platform.machine platform.platform platform.node
      platform.release platform.processor process.platform process.arch os.platform os.arch os.type
      os.release gethostname( getfqdn( os.hostname networkInterfaces( getuser( getlogin( getuid(
      os.userInfo getcwd( cwd( abspath( realpath( realpathSync( path.resolve expanduser( Path.home
      homedir( gettempdir( os.tmpdir sys.executable process.execPath getpid( getppid( process.pid
      process.ppid`,
  },
];

const IMPORT =
  /^[ \t]*from \S+ import (?:\([^)]*\)|.*)|\b(?:import|const) \{[^}]*\} (?:from|=).*/gm;

/** Each such word, with what it asks for. `given` is the call, set-up and test. */
export function surroundings(code: string, given: string): { word: string; what: string }[] {
  const imports = (`${code}\n${given}`.match(IMPORT) ?? []).map((text) => text.split(/\W+/));
  return QUESTIONS.filter(({ arranged }) => !arranged?.test(given)).flatMap(({ what, words }) =>
    words.split(/\s+/).flatMap((word) => {
      const [module, name] = word.split('.');
      const isBare = name && imports.some((each) => each.includes(module!) && each.includes(name));
      return (isBare ? [word, name] : [word]).map((word) => ({ word, what }));
    }),
  );
}
