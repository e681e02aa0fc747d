// Reads each process's events, one JSON object to a line, and groups them.

#include "harness/capture/Events.h"

#include "harness/capture/Record.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <fstream>

namespace json = llvm::json;

namespace tilefuzz::harness::capture {

llvm::StringRef inAnyPython(llvm::StringRef place) {
  auto [whole, installed] = place.rsplit("-packages/");
  return installed.empty() ? whole : installed;
}

bool Incident::isLike(const Incident &other) const {
  return status == other.status && kernel == other.kernel &&
         std::ranges::equal(lines, other.lines, {}, inAnyPython, inAnyPython) &&
         (!isUnemulated() || message == other.message);
}

std::string Incident::sentence() const {
  return llvm::join(llvm::split(text, "\n  "), "; ");
}

static bool add(const json::Value &event, Events &events) {
  json::Path::Root root;
  json::ObjectMapper mapper(event, root);
  Incident incident;
  bool isOnHost = false;
  if (!mapper || !mapper.map("status", incident.status) ||
      !mapper.map("kernel", incident.kernel) ||
      !mapper.mapOptional("has_host_tensors", isOnHost) ||
      !mapper.mapOptional("lines", incident.lines) ||
      !mapper.mapOptional("message", incident.message) ||
      !mapper.mapOptional("text", incident.text) ||
      !mapper.mapOptional("test", incident.test))
    return false;
  events.onHost += isOnHost;
  auto earlier = llvm::find_if(events.incidents, [&](const Incident &each) {
    return each.isLike(incident);
  });
  if (incident.status == "finished")
    ++events.finished;
  else if (incident.status == "assertion")
    ++events.assertions;
  else if (incident.status == "gave up")
    events.gaveUp = true;
  else if (earlier != events.incidents.end())
    ++earlier->launches;
  else
    events.incidents.push_back(std::move(incident));
  return true;
}

Events eventsIn(const std::filesystem::path &spool) {
  Events events;
  for (const std::filesystem::path &path : filesIn(spool, ".events")) {
    std::ifstream file(path);
    // A process that was killed may have left half a line, with no end.
    for (std::string line; std::getline(file, line) && !file.eof();) {
      std::optional<json::Value> event =
          llvm::expectedToOptional(json::parse(line));
      if (!event || !add(*event, events))
        throw InputError(fmt::format("{} is damaged", path.string()));
    }
  }
  return events;
}

json::Value toJSON(const Incident &incident) {
  return json::Object{
      {"kind", incident.status},
      {"kernel", incident.kernel},
      {"lines", incident.lines},
      {"message", incident.message},
      {"test", incident.test.empty() ? nullptr : json::Value(incident.test)},
      {"launches", incident.launches}};
}

} // namespace tilefuzz::harness::capture
