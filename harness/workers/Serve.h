// The worker's end of the protocol, for the workers written in C++.

#pragma once

#include <llvm/Support/JSON.h>

#include <functional>

namespace tilefuzz::harness {

/// Gives the fields of the answer, `type` among them.
using Handler = std::function<llvm::json::Object(const llvm::json::Object &)>;

/// Answers `hello` with `greet`, and each later request with `handle`, until
/// stdin closes. What they throw becomes an `error` message, and a crash
/// prints its stack. Gives the exit status.
int serve(const Handler &greet, const Handler &handle);

/// As a Handler. It also gets the request's attachment, and leaves the answer's
/// in its place.
using AttachmentHandler = std::function<llvm::json::Object(
    const llvm::json::Object &, std::string &attachment)>;
int serve(const Handler &greet, const AttachmentHandler &handle);

/// Tells the supervisor what is about to run.
void announceStage(std::string_view stage, std::string_view pass = {});

/// For a worker whose loop is not `serve`'s. Nothing once stdin has closed.
std::optional<llvm::json::Object> receiveRequest();
void sendMessage(llvm::json::Object message);

} // namespace tilefuzz::harness
