#include "core/runfile/yaml/problem.h"

#include "core/support/wording.h"

namespace paceline {

QString describe(const Problem& problem, const QString& file) {
    QString location = problem.line == Problem::overrideLine ? "--set" : file;
    if (problem.line > 0) {
        location += ":" + QString::number(problem.line);
    }
    QStringList parts = {location};
    if (problem.warning) {
        parts << wording(message("warning", "warning"));
    }
    if (!problem.key.isEmpty()) {
        parts << problem.key;
    }
    parts << wording(problem.message);
    return parts.join(": ");
}

} // namespace paceline
