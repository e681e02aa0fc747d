// What the sanitized compiler runs with, unless the environment says otherwise.

/// A signal is left to end the process as it would any build, so a report
/// always means something that only a sanitizer sees. Contexts keep memory on
/// purpose, which makes libFuzzer's search for leaks run most inputs twice.
extern "C" const char *__asan_default_options() {
  return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0:"
         "quarantine_size_mb=64:malloc_context_size=8";
}

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1:report_error_type=1";
}
