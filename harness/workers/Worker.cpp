// Carries out one request at a time, watching the worker's pipes and limits.

#include "harness/workers/Worker.h"

#include "harness/workers/Interrupt.h"
#include "program/NamedEnum.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <fcntl.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace json = llvm::json;
using Clock = std::chrono::steady_clock;

namespace tilefuzz::harness {

static constexpr std::chrono::milliseconds checkInterval(50);
/// How long a worker that has closed stdout may take to end.
static constexpr std::chrono::seconds exitGrace(5);
static constexpr size_t longestLine = size_t(512) << 20;
/// The log keeps this much of its start, and as much of its end.
static constexpr size_t logPart = 32 << 10;

/// A compiler names dozens of brief passes. After one, the next few are left to
/// gather in the pipe, since waking up for each costs more than many of them
/// do. The last takes longer than an eighth of the time before it, so the
/// answer is seldom late.
static Clock::duration pauseAfterPass(Clock::duration elapsed) {
  using std::chrono::milliseconds;
  return std::clamp<Clock::duration>(elapsed / 8, milliseconds(3),
                                     milliseconds(25));
}

/// Appends what is ready, and says whether there was any. Closes at the end.
static bool readSome(Descriptor &from, std::string &into) {
  std::array<char, 1 << 16> chunk;
  ssize_t count = read(from.get(), chunk.data(), chunk.size());
  if (count > 0)
    into.append(chunk.data(), count);
  else if (count == 0)
    from = Descriptor();
  return count > 0;
}

class Worker::Exchange {
public:
  Exchange(Worker &worker, json::Object request, const Limits &limits,
           std::optional<std::string_view> attachment)
      : worker(worker), process(worker.process), limits(limits),
        takesAttachment(attachment), startCpu(process.usage().cpuSeconds) {
    if (attachment)
      request["attached"] = attachment->size();
    // JSON is written a character at a time, while other lanes wait for the
    // GPU.
    llvm::raw_string_ostream out(outgoing);
    out.SetBufferSize(1 << 16);
    (out << json::Value(std::move(request)) << '\n').flush();
    outgoing += attachment.value_or("");
  }

  Reply run() {
    do {
      if (interrupted())
        throw Interrupted();
      if (std::exchange(hasEnteredPass, false))
        std::this_thread::sleep_for(pauseAfterPass(Clock::now() - start));
      transfer();
    } while (!takeLines() && !hasEnded() && !isOverLimit());
    finish();
    if (reply.type() == "error")
      worker.fail("cannot go on: " + reply.text("message"), reply,
                  enumNamed<EnvironmentError::Cause>(reply.text("cause"))
                      .value_or(EnvironmentError::Cause::Other));
    return std::move(reply);
  }

private:
  Worker &worker;
  Process &process;
  const Limits &limits;
  bool takesAttachment;
  double startCpu;
  Clock::time_point start = Clock::now(), lastCheck = start, lastOpen = start;
  std::string outgoing;
  size_t sent = 0;
  size_t searched = 0;
  bool hasEnteredPass = false;
  /// Once the answer's line has come, the size of its attachment.
  std::optional<size_t> awaited;
  Reply reply;

  void transfer() {
    std::array<pollfd, 3> pipes = {
        {{sent < outgoing.size() ? process.input.get() : -1, POLLOUT, 0},
         {process.output.get(), POLLIN, 0},
         {process.errors.get(), POLLIN, 0}}};
    // With stdout closed, the worker is about to end.
    poll(pipes.data(), pipes.size(),
         process.output.isOpen() ? checkInterval.count() : 1);
    if (pipes[0].revents) {
      ssize_t count =
          write(process.input.get(), &outgoing[sent], outgoing.size() - sent);
      if (count >= 0)
        sent += count;
      else if (errno == EPIPE)
        process.input = Descriptor();
    }
    if (pipes[1].revents)
      readSome(process.output, worker.unread);
    if (pipes[2].revents)
      readLog();
  }

  bool readLog() {
    bool any = readSome(process.errors, reply.log);
    if (reply.log.size() > 2 * logPart)
      reply.log.replace(logPart, reply.log.size() - 2 * logPart, "\n[...]\n");
    return any;
  }

  /// Whether the answer has come.
  bool takeLines() {
    std::string &unread = worker.unread;
    size_t end = 0;
    while (!awaited &&
           (end = unread.find('\n', searched)) != std::string::npos) {
      if (takeLine(llvm::StringRef(unread).take_front(end).trim()))
        awaited = takesAttachment
                      ? reply.message.getInteger("attached").value_or(0)
                      : 0;
      unread.erase(0, end + 1);
      searched = 0;
    }
    if (awaited)
      return takeAttachment();
    searched = unread.size();
    llvm::StringRef partial = llvm::StringRef(unread).ltrim();
    if (searched > longestLine || !(partial.empty() || partial[0] == '{'))
      failOnGarbage(partial);
    return false;
  }

  bool takeAttachment() {
    if (worker.unread.size() < *awaited)
      return false;
    reply.attachment = worker.unread.substr(0, *awaited);
    worker.unread.erase(0, *awaited);
    return true;
  }

  bool takeLine(llvm::StringRef line) {
    if (line.empty())
      return false;
    // Every compile sends the same lines.
    thread_local llvm::StringMap<Place> knownStages;
    if (auto known = knownStages.find(line); known != knownStages.end())
      return enter(known->second);
    std::optional<json::Value> value;
    if (line[0] == '{')
      value = llvm::expectedToOptional(json::parse(line));
    if (!value || !value->getAsObject()->getString("type"))
      failOnGarbage(line);
    reply.message = std::move(*value->getAsObject());
    if (reply.type() != "stage")
      return true;
    Place place = {reply.text("stage"), reply.text("pass")};
    reply.message.clear();
    if (knownStages.size() < 1000 && line.size() < 200)
      knownStages[line] = place;
    return enter(place);
  }

  /// Is false, as this is no answer.
  bool enter(const Place &place) {
    reply.place = place;
    hasEnteredPass = !place.pass.empty();
    return false;
  }

  [[noreturn]] void failOnGarbage(llvm::StringRef line) {
    finish();
    worker.fail(fmt::format("wrote {:?} to stdout, which is not a JSON object "
                            "with a type; only protocol may go there",
                            validText(line.split('\n').first.take_front(120))),
                reply);
  }

  bool hasEnded() {
    if (process.output.isOpen())
      lastOpen = Clock::now();
    std::optional<Ending> ending = process.ending();
    if (!ending && Clock::now() - lastOpen > exitGrace)
      worker.fail("closed its stdout and kept running", reply);
    if (!ending)
      return false;
    // Its last words may still be in the pipe.
    drain([&] { return readSome(process.output, worker.unread); });
    reply.exitStatus = ending->exitStatus;
    return takeLines() || end(Reply::End::Died, ending->text);
  }

  /// Looks for new descendants whenever the clock has passed a whole second, so
  /// that a run of short requests is watched as closely as a long one.
  Usage measure() {
    using std::chrono::floor, std::chrono::seconds;
    Clock::time_point now = Clock::now();
    if (floor<seconds>(now) != floor<seconds>(std::exchange(lastCheck, now)))
      process.findMembers();
    return process.usage();
  }

  bool endIfOverMemory(const Usage &usage) {
    return usage.residentBytes > limits.memoryBytes &&
           end(Reply::End::OverMemory,
               fmt::format("over {} MiB of memory", limits.memoryBytes >> 20));
  }

  bool isOverLimit() {
    Clock::time_point now = Clock::now();
    if (now - lastCheck < checkInterval)
      return false;
    Usage usage = measure();
    if (endIfOverMemory(usage))
      return true;
    if (usage.cpuSeconds - startCpu > limits.cpuSeconds)
      return end(Reply::End::OverTime,
                 fmt::format("over {:g} s of CPU time", limits.cpuSeconds));
    if (std::chrono::duration<double>(now - start).count() > limits.wallSeconds)
      return end(Reply::End::OverTime,
                 fmt::format("no answer in {:g} s", limits.wallSeconds));
    return false;
  }

  bool end(Reply::End how, std::string cause) {
    reply.end = how;
    reply.cause = std::move(cause);
    return true;
  }

  /// Bounded, since something that floods a pipe never lets it run dry.
  static void drain(llvm::function_ref<bool()> readMore) {
    for (int round = 0; round < 16 && readMore(); ++round) {
    }
  }

  void finish() {
    drain([&] { return readLog(); });
    reply.log = validText(reply.log);
    Usage usage = measure();
    reply.cpuSeconds = std::max(usage.cpuSeconds - startCpu, 0.0);
    // A worker may grow a little with each of many quick answers.
    if (reply.end == Reply::End::Answered)
      endIfOverMemory(usage);
  }
};

Worker::Worker(std::string label, const Command &command)
    : label(std::move(label)), process(command) {}

Worker::Worker(std::string label, const Process::Starter &start)
    : label(std::move(label)), process(start) {}

Reply Worker::greet(json::Object fields) {
  fields["type"] = "hello";
  fields["protocol"] = protocolVersion;
  // A first import from a network file system can take a minute, and CUDA's
  // libraries much memory.
  Limits limits{
      .cpuSeconds = 60, .wallSeconds = 90, .memoryBytes = int64_t(32) << 30};
  if (const char *chosen = std::getenv("TILEFUZZ_START_TIMEOUT"))
    llvm::StringRef(chosen).getAsDouble(limits.wallSeconds);
  Reply reply = call(std::move(fields), limits);
  if (reply.end != Reply::End::Answered)
    fail(fmt::format("did not answer 'hello' ({})", reply.cause), reply,
         EnvironmentError::Cause::NoHello);
  if (reply.type() != "hello")
    fail(fmt::format("answered 'hello' with {:?}", reply.type()), reply,
         EnvironmentError::Cause::NoHello);
  if (reply.message.getInteger("protocol") != protocolVersion)
    fail(fmt::format("does not speak protocol {}", protocolVersion), reply);
  process.findMembers();
  return reply;
}

Reply Worker::call(json::Object request, const Limits &limits,
                   std::optional<std::string_view> attachment) {
  return Exchange(*this, std::move(request), limits, attachment).run();
}

void Worker::widenPipes() {
  for (const Descriptor *pipe : {&process.input, &process.output})
    fcntl(pipe->get(), F_SETPIPE_SZ, 1 << 20);
}

void Worker::fail(std::string_view problem, const Reply &reply,
                  EnvironmentError::Cause cause) const {
  std::string message = fmt::format("{} {}", label, problem);
  llvm::StringRef log = llvm::StringRef(reply.log).trim().take_back(2000);
  if (!log.empty())
    message += "\nIts stderr ends with:\n" + validText(log);
  throw EnvironmentError(message, cause);
}

} // namespace tilefuzz::harness
