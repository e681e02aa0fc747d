// A queue with one file for each kernel in it, so that it outlives a campaign.

#include "harness/store/Backlog.h"

#include "harness/store/FindingFolder.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/StoredJson.h"

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-backlog", 1};
/// These bound a night's use of memory and disk.
static constexpr size_t mostJobs = 2000;
static constexpr size_t mostArtifacts = 32;

static std::optional<Job> load(const fs::path &file,
                               const reports::Setup &wanted) {
  Job job{.file = file};
  Trial &trial = job.original.trial;
  reports::Setup setup;
  std::string verdict;
  std::string original;
  std::optional<std::string> best;
  format.read(file, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    return mapper.map("setup", setup) && mapper.map("verdict", verdict) &&
           mapper.map("message", trial.message) &&
           mapper.map("on_gpu", trial.onGpu) &&
           mapper.mapOptional("unsafe", trial.isUnsafe) &&
           mapper.map("seed", job.seed) && mapper.map("original", original) &&
           mapper.map("best", best);
  });
  if (!continues(wanted, setup) || wanted.device == "none" ||
      (trial.onGpu && wanted.device != "gpu"))
    return std::nullopt;
  trial.verdict =
      program::verdictNamed(verdict).value_or(program::Verdict::Mismatch);
  trial.place = {"run"};
  job.original.program = program::parse(original, file.string());
  if (best)
    job.best = program::parse(*best, file.string());
  return job;
}

std::vector<fs::path> Backlog::filesIn(const fs::path &out) {
  std::vector<fs::path> files = listDirectory(out / "backlog");
  std::erase_if(files, [](auto &file) { return file.extension() != ".json"; });
  return files;
}

Backlog::Backlog(const fs::path &out, reports::Setup given,
                 std::vector<std::string> &notices)
    : root(out / "backlog"), setup(std::move(given)) {
  for (const fs::path &file : filesIn(out))
    try {
      refuseLink(file);
      if (std::optional<Job> job = load(file, setup))
        jobs.push_back(std::move(*job));
    } catch (const InputError &error) {
      notices.emplace_back(error.what());
    }
}

fs::path Backlog::fileOf(const Job &job) const {
  program::Program keyed = job.original.program;
  keyed.skippedPasses.clear();
  keyed.description = setup.target + setup.arch;
  return root / (nameFor(keyed) + ".json");
}

void Backlog::add(Job job) {
  std::unique_lock lock(mutex);
  if (!job.findingId.empty()) {
    jobs.push_front(std::move(job));
    return;
  }
  Trial &trial = job.original.trial;
  if (jobs.size() >= mostJobs) {
    ++overflow[trial.verdict];
    return;
  }
  json::Object fields{{"setup", setup},
                      {"verdict", std::string(name(trial.verdict))},
                      {"message", reports::textToJSON(trial.message)},
                      {"on_gpu", trial.onGpu},
                      {"unsafe", trial.isUnsafe},
                      {"seed", job.seed},
                      {"original", print(job.original.program)}};
  if (job.best)
    fields["best"] = print(*job.best);
  if (job.file.empty())
    job.file = fileOf(job);
  storeFile(job.file, format.render(std::move(fields)));
  trial.execution = {};
  if (jobs.size() >= mostArtifacts)
    trial.artifact.reset();
  jobs.insert(job.best ? jobs.begin() : jobs.end(), std::move(job));
}

static bool isKernel(const Job &job) { return job.findingId.empty(); }

static bool isHang(const Job &job) {
  return !isKernel(job) &&
         job.original.trial.verdict == program::Verdict::Timeout;
}

static bool isNewHang(const Job &job) { return isHang(job) && !job.best; }

std::optional<Job> Backlog::take(Hangs hangs) {
  std::unique_lock lock(mutex);
  auto next = std::ranges::min_element(jobs, {}, [&](const Job &job) {
    // A long program may use up all the time that hangs get.
    int hangingOps =
        isHang(job) ? 1 + countOps(job.best ? *job.best : job.original.program)
                    : 0;
    return std::tuple(hangs == Hangs::Wait && isNewHang(job), hangingOps,
                      isKernelsTurn && !isKernel(job));
  });
  if (next == jobs.end() || (hangs == Hangs::Wait && isNewHang(*next)))
    return std::nullopt;
  isKernelsTurn = !isKernel(*next);
  Job job = std::move(*next);
  jobs.erase(next);
  return job;
}

void Backlog::returnTurn() {
  std::unique_lock lock(mutex);
  isKernelsTurn = true;
}

void Backlog::done(const Job &job) {
  std::error_code ignored;
  fs::remove(job.file, ignored);
}

bool Backlog::empty(Hangs hangs) const {
  std::unique_lock lock(mutex);
  return hangs == Hangs::Wait ? llvm::all_of(jobs, isNewHang) : jobs.empty();
}

std::vector<std::pair<Job, int64_t>> Backlog::kernels() const {
  std::unique_lock lock(mutex);
  std::map<program::Verdict, int64_t> counts = overflow;
  for (const Job &job : jobs)
    counts[job.original.trial.verdict] += job.findingId.empty();
  std::vector<std::pair<Job, int64_t>> firsts;
  for (const Job &job : jobs)
    if (job.findingId.empty())
      if (int64_t count = std::exchange(counts[job.original.trial.verdict], 0))
        firsts.emplace_back(job, count);
  return firsts;
}

} // namespace tilefuzz::harness
