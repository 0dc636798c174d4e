#pragma once

#include "ui/shared/run_document.h"
#include "ui/widgets/banner.h"

#include <QCoreApplication>

namespace paceline {

/// How many problems the document has, and one of them. Its action goes to that one, and then to the next.
class ProblemSummary : public Banner {
    Q_DECLARE_TR_FUNCTIONS(paceline::ProblemSummary)

public:
    ProblemSummary(const RunDocument& document, std::function<void(const Problem&)> goTo);
    void refresh();

private:
    void tell();

    const RunDocument& document_;
    std::function<void(const Problem&)> goTo_;
    Problems problems_; ///< Errors first.
    qsizetype told_ = 0;
    bool visited_ = false;
};

} // namespace paceline
