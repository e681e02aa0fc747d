// Starts, measures and kills a child with all its descendants.

#include "harness/workers/Process.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tilefuzz::harness {
namespace {

struct Pipe {
  Descriptor readEnd, writeEnd;

  Pipe() {
    std::array<int, 2> ends;
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw EnvironmentError(fmt::format("cannot make a pipe: {}; lower -j",
                                         std::strerror(errno)));
    readEnd = Descriptor(ends[0]);
    writeEnd = Descriptor(ends[1]);
  }
};

Descriptor nonBlocking(Descriptor descriptor) {
  fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
  return descriptor;
}

std::vector<char *> pointersTo(std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string &each : strings)
    pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentOf(const Command &command) {
  std::vector<std::string> entries;
  for (char **entry = environ; *entry; ++entry)
    if (!command.environment.contains(
            llvm::StringRef(*entry).split('=').first.str()))
      entries.emplace_back(*entry);
  for (const auto &[name, value] : command.environment)
    entries.push_back(name + "=" + value);
  return entries;
}

/// A write to a dead worker must be an error and not a signal, and the crashes
/// that a campaign provokes must not fill the disk with core files.
void prepareForChildren() {
  std::signal(SIGPIPE, SIG_IGN);
  rlimit core = {};
  getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &core);
}

struct Statistics {
  pid_t parent = 0;
  pid_t group = 0;
  /// In clock ticks since boot.
  int64_t start = 0;
  bool isRunning = false;
  /// In the middle of exec.
  bool isLoading = false;
  Usage usage;
};

/// From /proc/PID/stat, whose fields proc(5) numbers from 1.
Statistics statisticsOf(pid_t pid) {
  Descriptor file(
      open(fmt::format("/proc/{}/stat", pid).c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> text;
  ssize_t length = read(file.get(), text.data(), text.size());
  if (length <= 0)
    return {};
  llvm::SmallVector<llvm::StringRef, 64> fields;
  llvm::StringRef(text.data(), length).rsplit(") ").second.split(fields, ' ');
  auto field = [&](size_t number) {
    int64_t value = 0;
    if (number - 3 < fields.size())
      fields[number - 3].getAsInteger(10, value);
    return value;
  };
  int64_t ticks = field(14) + field(15) + field(16) + field(17);
  return {static_cast<pid_t>(field(4)),
          static_cast<pid_t>(field(5)),
          field(22),
          fields[0] != "Z",
          // It has memory, and no code in it yet.
          field(23) != 0 && field(26) == 0,
          {double(ticks) / double(sysconf(_SC_CLK_TCK)),
           field(24) * sysconf(_SC_PAGESIZE)}};
}

std::vector<pid_t> allProcesses() {
  std::vector<pid_t> all;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end;
       !error && entry != end; entry.increment(error))
    if (pid_t pid = 0;
        llvm::to_integer(entry->path().filename().string(), pid, 10))
      all.push_back(pid);
  return all;
}

/// Without those that are older than this process, such as the kernel's
/// threads, which are most of them and descend from no worker.
std::vector<pid_t> youngerProcesses() {
  static std::mutex mutex;
  static std::set<pid_t> older = [] {
    std::set<pid_t> found;
    int64_t start = statisticsOf(getpid()).start;
    for (pid_t pid : allProcesses())
      if (Statistics other = statisticsOf(pid); other.start < start)
        found.insert(pid);
    return found;
  }();
  std::vector<pid_t> all = allProcesses();
  std::set<pid_t> living(all.begin(), all.end());
  std::unique_lock lock(mutex);
  // The id of one that has ended may pass to a descendant.
  std::erase_if(older, [&](pid_t pid) { return !living.contains(pid); });
  std::erase_if(all, [&](pid_t pid) { return older.contains(pid); });
  return all;
}

/// A descendant that leaves both its group and its parent, as a daemon does,
/// still inherits this variable, whose value is the child's scratch folder. The
/// name differs between supervisors, since one may run beneath another.
std::string markName() { return fmt::format("TILEFUZZ_WORKER_{}", getpid()); }

std::string markOf(const ScratchDirectory &scratch) {
  return markName() + "=" + scratch.path().string();
}

/// One read, since the next would get nothing if the process had called exec.
std::string environmentNow(pid_t pid) {
  Descriptor file(
      open(fmt::format("/proc/{}/environ", pid).c_str(), O_RDONLY | O_CLOEXEC));
  constexpr size_t longest = 1 << 21;
  auto text = std::make_unique_for_overwrite<char[]>(longest);
  ssize_t length = read(file.get(), text.get(), longest);
  return {text.get(), size_t(std::max<ssize_t>(length, 0))};
}

bool inherited(pid_t pid, const std::string &mark) {
  std::string environment = environmentNow(pid);
  // Inside exec, a process shows none until its new stack has been filled.
  for (int wait = 0; environment.empty() && wait < 1000; ++wait) {
    bool wasLoading = statisticsOf(pid).isLoading;
    usleep(1000);
    environment = environmentNow(pid);
    if (!wasLoading)
      break;
  }
  return llvm::is_contained(llvm::split(environment, '\0'), mark);
}

/// `known` starts with the child, which has not been waited for.
bool descends(pid_t pid, const Statistics &statistics,
              llvm::ArrayRef<pid_t> known, int64_t childStart,
              const ScratchDirectory &scratch) {
  return statistics.group == known.front() ||
         (statistics.start >= childStart && statistics.parent != getpid() &&
          (llvm::is_contained(known, statistics.parent) ||
           inherited(pid, markOf(scratch))));
}

/// A descendant may fork while it is being killed, so the search is repeated.
constexpr int killRounds = 10;

/// Takes the child's id, its scratch folder, its mark, and `killRounds`. It
/// makes every round, since a process inside exec shows no mark.
constexpr const char *keeperScript = R"sh(read -r _
kill -s KILL -- "-$1"
for _ in $(seq "$4"); do
  strays=$(grep -lzxF -- "$3" /proc/[0-9]*/environ | cut -d / -f 3)
  [ -z "$strays" ] || kill -s KILL $strays
  sleep 0.1
done
rm -rf -- "$2")sh";

} // namespace

pid_t spawn(Command command, std::array<int, 3> streams, bool startsGroup) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < 3; ++target)
    if (streams[target] < 0)
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR,
                                       0);
    else if (streams[target] != target)
      posix_spawn_file_actions_adddup2(&actions, streams[target], target);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes,
                           (startsGroup ? POSIX_SPAWN_SETPGROUP : 0) |
                               POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> environment = environmentOf(command);
  pid_t pid = 0;
  int error = posix_spawnp(&pid, command.arguments[0].c_str(), &actions,
                           &attributes, pointersTo(command.arguments).data(),
                           pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw EnvironmentError(fmt::format("cannot start {}: {}",
                                       command.arguments[0],
                                       std::strerror(error)),
                           EnvironmentError::Cause::CannotStart);
  return pid;
}

std::map<std::string, std::string> warmHeap() {
  std::string tunables = "glibc.malloc.hugetlb=1"
                         ":glibc.malloc.top_pad=0x1000000"
                         ":glibc.malloc.mmap_threshold=0x2000000"
                         ":glibc.malloc.trim_threshold=0x8000000";
  // The last setting counts.
  if (const char *own = std::getenv("GLIBC_TUNABLES"))
    tunables += fmt::format(":{}", own);
  return {{"GLIBC_TUNABLES", tunables}};
}

Descriptor::~Descriptor() {
  if (isOpen())
    close(number);
}

Process::Process(const Command &command)
    : Process([&](std::array<int, 3> streams,
                  std::map<std::string, std::string> environment) {
        environment.insert(command.environment.begin(),
                           command.environment.end());
        return spawn({command.arguments, std::move(environment)}, streams);
      }) {}

Process::Process(const Starter &start) {
  prepareForChildren();
  Pipe in, out, err, life;
  child = start({in.readEnd.get(), out.writeEnd.get(), err.writeEnd.get()},
                {{"TMPDIR", scratch.path()}, {markName(), scratch.path()}});
  members = {child};
  try {
    keeper = spawn({{"/bin/sh", "-c", keeperScript, "tilefuzz-keeper",
                     std::to_string(child), scratch.path(), markOf(scratch),
                     std::to_string(killRounds)}},
                   {life.readEnd.get(), -1, -1});
  } catch (const EnvironmentError &) {
    killAll();
    throw;
  }
  lifeline = std::move(life.writeEnd);
  input = nonBlocking(std::move(in.writeEnd));
  output = nonBlocking(std::move(out.readEnd));
  errors = nonBlocking(std::move(err.readEnd));
}

Process::~Process() { killAll(); }

/// Of descendants that were killed with their worker. Nobody waits for them, so
/// `getrusage` leaves them out.
static std::atomic<double> orphanSeconds = 0;

double waitedSeconds() {
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  double total = orphanSeconds;
  for (const timeval &time : {usage.ru_utime, usage.ru_stime})
    total += double(time.tv_sec) + double(time.tv_usec) * 1e-6;
  return total;
}

void Process::killAll() {
  // Stopped and not killed, so that its children keep their parent for now.
  // Neither leader has been waited for, so their ids cannot have been reused.
  kill(-child, SIGSTOP);
  bool foundStray = true;
  for (int round = 0; round < killRounds && foundStray; ++round) {
    findMembers();
    if (round == 0)
      for (pid_t member : llvm::drop_begin(members))
        orphanSeconds += statisticsOf(member).usage.cpuSeconds;
    foundStray = false;
    for (pid_t member : llvm::drop_begin(members))
      if (Statistics statistics = statisticsOf(member);
          statistics.isRunning && statistics.group != child) {
        kill(member, SIGKILL);
        foundStray = true;
      }
  }
  for (pid_t leader : {child, keeper})
    if (leader != 0) {
      kill(-leader, SIGKILL);
      kill(leader, SIGKILL);
    }
  for (pid_t leader : {child, keeper})
    if (leader != 0)
      waitpid(leader, nullptr, 0);
}

/// glibc has these names only from 2.32.
static std::string signalName(int signal) {
#define NAMED(signal)                                                          \
  {                                                                            \
    signal, #signal                                                            \
  }
  static const std::map<int, const char *> names = {
      NAMED(SIGHUP),  NAMED(SIGINT),    NAMED(SIGQUIT), NAMED(SIGILL),
      NAMED(SIGTRAP), NAMED(SIGABRT),   NAMED(SIGBUS),  NAMED(SIGFPE),
      NAMED(SIGKILL), NAMED(SIGUSR1),   NAMED(SIGSEGV), NAMED(SIGUSR2),
      NAMED(SIGPIPE), NAMED(SIGALRM),   NAMED(SIGTERM), NAMED(SIGXCPU),
      NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGPOLL),
      NAMED(SIGPWR),  NAMED(SIGSYS)};
#undef NAMED
  auto found = names.find(signal);
  return found != names.end() ? found->second
                              : fmt::format("signal {}", signal);
}

/// Without a `si_pid` while it runs.
static siginfo_t statusOf(pid_t child) {
  siginfo_t status = {};
  waitid(P_PID, child, &status, WEXITED | WNOHANG | WNOWAIT);
  return status;
}

static std::optional<Ending> endingOf(pid_t child) {
  siginfo_t status = statusOf(child);
  if (status.si_pid == 0)
    return std::nullopt;
  if (status.si_code == CLD_EXITED)
    return Ending{status.si_status,
                  fmt::format("exit status {}", status.si_status)};
  return Ending{std::nullopt, signalName(status.si_status)};
}

std::optional<Ending> Process::ending() const { return endingOf(child); }

Usage Process::usage() const {
  Statistics own = statisticsOf(child);
  Usage total = own.usage;
  for (pid_t member : llvm::drop_begin(members)) {
    Statistics statistics = statisticsOf(member);
    // Its id may have passed to a stranger since the search.
    if (!descends(member, statistics, members, own.start, scratch))
      continue;
    total.cpuSeconds += statistics.usage.cpuSeconds;
    total.residentBytes += statistics.usage.residentBytes;
  }
  return total;
}

void Process::findMembers() {
  members = {child};
  int64_t start = statisticsOf(child).start;
  for (pid_t pid : youngerProcesses())
    if (pid != child &&
        descends(pid, statisticsOf(pid), members, start, scratch))
      members.push_back(pid);
}

ForegroundProcess::ForegroundProcess(Command command, bool stdoutToStderr) {
  command.environment[markName()] = token.path();
  child = spawn(std::move(command), {0, stdoutToStderr ? 2 : 1, 2},
                /*startsGroup=*/false);
}

ForegroundProcess::~ForegroundProcess() {
  if (!ending())
    killAll();
  waitpid(child, nullptr, 0);
}

std::optional<Ending> ForegroundProcess::ending() const {
  return endingOf(child);
}

void ForegroundProcess::killAll() {
  kill(child, SIGKILL);
  bool foundOne = true;
  for (int round = 0; round < killRounds && std::exchange(foundOne, false);
       ++round)
    for (pid_t pid : allProcesses())
      if (inherited(pid, markOf(token))) {
        kill(pid, SIGKILL);
        foundOne = true;
      }
}

} // namespace tilefuzz::harness
