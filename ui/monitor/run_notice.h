#pragma once

#include "core/control/launcher.h"
#include "ui/monitor/open_run.h"
#include "ui/widgets/banner.h"

#include <QCoreApplication>

namespace paceline {

/// What the user can ask for from a notice. Monitor carries it out.
struct NoticeActions {
    std::function<void(int rank)> showLog;
    std::function<void(const AttemptNotes&)> resume;
    std::function<void()> configure;
    std::function<void(const Diagnosis&)> reveal;
    std::function<void(const Diagnosis&)> change;
};

/// Words what matters most about a run, with the next step.
class RunNotice {
    Q_DECLARE_TR_FUNCTIONS(paceline::RunNotice)

public:
    static void sayOf(Banner& banner, const OpenRun& run, const NoticeActions& actions);
    static void sayOf(Banner& banner, const Diagnosis& diagnosis, const RunData& data, const NoticeActions& actions);
};

} // namespace paceline
