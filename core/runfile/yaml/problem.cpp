#include "core/runfile/yaml/problem.h"

#include "core/support/wording.h"

namespace paceline {

QString describe(const Problem& problem, const QString& file) {
    QStringList parts = {problem.line == Problem::overrideLine ? "--set" : file};
    if (problem.line > 0) {
        parts.first() += ":" + QString::number(problem.line);
    }
    if (problem.warning) {
        parts << wording(message("warning", "warning"));
    }
    if (!problem.key.isEmpty()) {
        parts << problem.key;
    }
    return (parts << wording(problem.message)).join(": ");
}

} // namespace paceline
