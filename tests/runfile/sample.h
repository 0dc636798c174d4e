#pragma once

// Helpers for tests that read run files from a text.

#include "core/runfile/validation/run_config.h"
#include "tests/support/registry.h"

namespace paceline {

/// A minimal valid run file. It has six lines, so whatever a test appends begins on line 7.
inline QString sampleWorkload() {
    return R"(workload:
  model:
    layers:
      - {type: flatten}
      - {type: linear, out_features: 10}
  dataset: {root: /usr/share/datasets/fashion-mnist}
)";
}

inline RunConfig configOf(const QString& text, const QStringList& overrides = {}) {
    return readRunConfig(text, "/project/trial.yaml", overrides);
}

/// The errors and warnings, one to a line, with "f" as the file's name.
inline QString problemsOf(const RunConfig& config) {
    QStringList lines;
    for (const Problem& problem : config.problems) {
        lines << describe(problem, "f");
    }
    return lines.join('\n');
}

} // namespace paceline
