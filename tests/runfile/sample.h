#pragma once

#include "core/runfile/validation/run_config.h"
#include "tests/support/registry.h"

namespace paceline {

/// Six lines.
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

inline QString problemsOf(const RunConfig& config) {
    QStringList lines;
    for (const Problem& problem : config.problems) {
        lines << describe(problem, "f");
    }
    return lines.join('\n');
}

} // namespace paceline
