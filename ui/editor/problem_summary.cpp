#include "ui/editor/problem_summary.h"

#include "core/runfile/editing/layer_edit.h"
#include "core/support/wording.h"

namespace paceline {

ProblemSummary::ProblemSummary(const RunDocument& document, std::function<void(const Problem&)> goToProblem)
    : Banner("problems"), document_(document), goToProblem_(std::move(goToProblem)) {}

void ProblemSummary::refresh() {
    Problems problems = document_.config().problems;
    std::ranges::stable_sort(problems, {}, &Problem::warning);
    const bool concernsSameSettings = std::ranges::equal(problems, problems_, {}, &Problem::key, &Problem::key);
    if (!concernsSameSettings) {
        currentIndex_ = 0;
        hasGoneToCurrent_ = false;
    }
    problems_ = problems;
    showCurrentProblem();
}

qsizetype ProblemSummary::cycleLength() const {
    const qsizetype errors = errorCount(problems_);
    return errors > 0 ? errors : problems_.size();
}

QString ProblemSummary::countSentence() const {
    const qsizetype errors = errorCount(problems_);
    if (errors == 0) {
        return problems_.size() == 1 ? tr("Warning.") : tr("%1 warnings.").arg(problems_.size());
    }
    return errors == 1 ? tr("1 problem keeps this from launching.")
                       : tr("%1 problems keep this from launching.").arg(errors);
}

QString ProblemSummary::locationText(const Problem& problem) {
    const KeyPath path = splitKey(problem.key);
    QString name = problem.key;
    if (const Field* field = findField(path)) {
        name = fieldText(field->label);
    } else if (problem.key.startsWith(joinKey(layersPath()) + "[")) {
        QStringList steps = path.mid(layersPath().size()); // These are the layer's index, and perhaps an option.
        steps.first() = tr("Layer %1").arg(steps.first());
        name = steps.join(", ");
    }
    if (problem.line <= 0) {
        return name;
    }
    return name.isEmpty() ? tr("Line %1").arg(problem.line)
                          : tr("%1, line %2").arg(name, QString::number(problem.line));
}

void ProblemSummary::showCurrentProblem() {
    if (problems_.isEmpty()) {
        showMessage({}, {});
        return;
    }
    const Problem& problem = problems_[currentIndex_];
    const QString location = locationText(problem);
    QString description = wording(problem.message);
    if (!location.isEmpty()) {
        description = tr("%1: %2").arg(location, description);
    }
    const QString tone = errorCount(problems_) > 0 ? "danger" : "warning";
    const QString buttonText = hasGoneToCurrent_ && cycleLength() > 1 ? tr("Next") : tr("Show");
    showMessage(countSentence() + " " + description, tone, buttonText, [this] { goToNextProblem(); });
}

void ProblemSummary::goToNextProblem() {
    const qsizetype step = hasGoneToCurrent_ ? 1 : 0;
    currentIndex_ = (currentIndex_ + step) % cycleLength();
    hasGoneToCurrent_ = true;
    showCurrentProblem();
    // This is a copy, because moving the focus may commit an input, which replaces `problems_`.
    const Problem problem = problems_[currentIndex_];
    goToProblem_(problem);
}

} // namespace paceline
