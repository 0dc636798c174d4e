#pragma once

#include "core/control/launcher.h"
#include "ui/monitor/open_run.h"
#include "ui/widgets/banner.h"

#include <QCoreApplication>

namespace paceline {

/// What the buttons of a notice do. MonitorPage provides these functions.
struct NoticeActions {
    std::function<void(int rank)> showLog;
    std::function<void(const AttemptOptions&)> resume;
    std::function<void()> configure; ///< Turns to the Configure page.
    std::function<void()> exportFolder;
    std::function<void(const Diagnosis&)> showInTimeline;
    std::function<void(const Diagnosis&)> changeSetting; ///< Proposes the change that the diagnosis recommends.
};

/// Fills a banner with a notice about a run, and with buttons for the user's next step. The buttons refer to the
/// NoticeActions, which must outlive the banner's message.
class RunNotice {
    Q_DECLARE_TR_FUNCTIONS(paceline::RunNotice)

public:
    /// Shows the first of these that the run has: an error in reading it, the cause of its failure, a warning, the
    /// progress of its start, a fine-tune's result, or a current diagnosis. A severe diagnosis displaces a warning,
    /// unless the run has lost its supervisor. If there is nothing to say, the banner is hidden.
    static void showForRun(Banner& banner, const OpenRun& run, const NoticeActions& actions);
    static void showDiagnosis(Banner& banner, const Diagnosis& diagnosis, const RunData& data,
                              const NoticeActions& actions);

private:
    static void showFailure(Banner& banner, const Incident& cause, const RunState& state, const NoticeActions& actions);
    static void showWarning(Banner& banner, const Incident& warning, const RunState& state,
                            const NoticeActions& actions);
    /// Says what is being done on each host, or what a queued run waits for.
    static QString activityText(const RunState& state);
};

} // namespace paceline
