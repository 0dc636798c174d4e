#pragma once

#include "ui/shared/run_document.h"
#include "ui/widgets/banner.h"

#include <QCoreApplication>

namespace paceline {

/// The banner below the forms, which counts the run file's problems and shows one of them. The first click on its
/// button goes to that problem, and each further click goes to the next. While there are errors, the warnings are left
/// out.
class ProblemSummary : public Banner {
    Q_DECLARE_TR_FUNCTIONS(paceline::ProblemSummary)

public:
    ProblemSummary(const RunDocument& document, std::function<void(const Problem&)> goToProblem);
    void refresh();

private:
    /// The number of problems that the button cycles through.
    [[nodiscard]] qsizetype cycleLength() const;
    [[nodiscard]] QString countSentence() const;
    /// Names the problem's setting and line, such as "Learning rate, line 7". It is empty if the problem has neither.
    [[nodiscard]] static QString locationText(const Problem& problem);
    void showCurrentProblem();
    void goToNextProblem();

    const RunDocument& document_;
    std::function<void(const Problem&)> goToProblem_;
    Problems problems_; ///< The errors come first.
    qsizetype currentIndex_ = 0;
    bool hasGoneToCurrent_ = false;
};

} // namespace paceline
