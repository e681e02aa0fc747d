// Reads requests from stdin and writes answers to what was stdout.

#include "harness/workers/Serve.h"

#include "harness/workers/Backtrace.h"
#include "harness/workers/Worker.h"
#include "program/NamedEnum.h"

#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

/// The first call points stdout at stderr, so that a stray print in a compiler
/// or a driver lands in the log and not in the protocol.
static llvm::raw_ostream &channel() {
  static llvm::raw_fd_ostream stream(
      [] {
        int original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        return original;
      }(),
      /*shouldClose=*/false);
  return stream;
}

static void send(json::Object message, std::string_view attachment = {}) {
  if (!attachment.empty())
    message["attached"] = attachment.size();
  (channel() << json::Value(std::move(message)) << '\n' << attachment).flush();
}

void announceStage(std::string_view stage, std::string_view pass) {
  send(json::Object{{"type", "stage"},
                    {"stage", llvm::StringRef(stage)},
                    {"pass", llvm::StringRef(pass)}});
}

static json::Object answer(const std::string &line, const Handler &handler) {
  std::optional<json::Value> request =
      llvm::expectedToOptional(json::parse(line));
  if (!request || !request->getAsObject())
    throw std::runtime_error("a request must be a JSON object on one line");
  return handler(*request->getAsObject());
}

static std::string readAttachment(const json::Object &request) {
  std::string bytes(request.getInteger("attached").value_or(0), '\0');
  if (!std::cin.read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("a request's attachment ends early");
  return bytes;
}

int serve(const Handler &greet, const Handler &handle) {
  return serve(greet,
               [&](const json::Object &request, std::string &attachment) {
                 attachment.clear();
                 return handle(request);
               });
}

int serve(const Handler &greet, const AttachmentHandler &handle) {
  channel().SetBufferSize(1 << 16);
  printStackOnCrash();
  std::ios::sync_with_stdio(false);
  try {
    std::string line;
    if (std::getline(std::cin, line)) {
      json::Object hello = answer(line, greet);
      hello["type"] = "hello";
      hello["protocol"] = protocolVersion;
      send(std::move(hello));
    }
    while (std::getline(std::cin, line)) {
      std::string attachment;
      json::Object fields = answer(line, [&](const json::Object &request) {
        attachment = readAttachment(request);
        return handle(request, attachment);
      });
      send(std::move(fields), attachment);
    }
  } catch (const std::exception &error) {
    json::Object fields{{"type", "error"}, {"message", error.what()}};
    if (const auto *known = dynamic_cast<const EnvironmentError *>(&error))
      fields["cause"] = enumName(known->cause);
    send(std::move(fields));
    return 1;
  }
  return 0;
}

std::optional<json::Object> receiveRequest() {
  std::string line;
  if (!std::getline(std::cin, line))
    return std::nullopt;
  return answer(line, [](const json::Object &request) { return request; });
}

void sendMessage(json::Object message) { send(std::move(message)); }

} // namespace tilefuzz::harness
