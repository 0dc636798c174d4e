#include "ui/editor/problem_summary.h"

#include "core/support/wording.h"

namespace paceline {

ProblemSummary::ProblemSummary(const RunDocument& document, std::function<void(const Problem&)> goTo)
    : Banner("problems"), document_(document), goTo_(std::move(goTo)) {}

void ProblemSummary::refresh() {
    Problems problems = document_.config().problems;
    std::ranges::stable_sort(problems, {}, &Problem::warning);
    if (!std::ranges::equal(problems, problems_, {}, &Problem::key, &Problem::key)) {
        told_ = 0;
        visited_ = false;
    }
    problems_ = problems;
    tell();
}

void ProblemSummary::tell() {
    if (problems_.isEmpty()) {
        say({}, {});
        return;
    }
    const Problem& problem = problems_[told_];
    const qsizetype errors = errorCount(problems_);
    const QString lead = errors == 1             ? tr("1 problem keeps this from launching.")
                         : errors > 1            ? tr("%1 problems keep this from launching.").arg(errors)
                         : problems_.size() == 1 ? tr("Warning.")
                                                 : tr("%1 warnings.").arg(problems_.size());
    const KeyPath path = splitKey(problem.key);
    const Field* field = findField(path);
    const bool inLayer = problem.key.startsWith("workload.model.layers[");
    const QString name = field != nullptr ? fieldText(field->label)
                         : inLayer        ? (QStringList{tr("Layer %1").arg(path[3])} + path.mid(4)).join(", ")
                                          : problem.key;
    const QString place = problem.line <= 0 ? name
                          : name.isEmpty()  ? tr("Line %1").arg(problem.line)
                                            : tr("%1, line %2").arg(name, QString::number(problem.line));
    const QString reason =
        place.isEmpty() ? wording(problem.message) : tr("%1: %2").arg(place, wording(problem.message));
    const qsizetype count = errors > 0 ? errors : problems_.size();
    say(lead + " " + reason, errors > 0 ? "danger" : "warning", visited_ && count > 1 ? tr("Next") : tr("Show"),
        [this, count] {
            told_ = (told_ + (std::exchange(visited_, true) ? 1 : 0)) % count;
            tell();
            goTo_(Problem(problems_[told_]));
        });
}

} // namespace paceline
