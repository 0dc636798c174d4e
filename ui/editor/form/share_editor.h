#pragma once

#include "core/preflight/preflight.h"
#include "ui/editor/form/inputs.h"
#include "ui/editor/form/share_bar.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// Chooses whether the samples are split between the replicas by their measured speeds or in fixed shares, and shows
/// the split in a ShareBar. It writes `ddp.progressive` and `ddp.partition_ratios`.
class ShareEditor : public QWidget {
    Q_OBJECT

public:
    ShareEditor(RunDocument& document, const Theme& theme);
    void refresh();
    /// Sets the ranks' speeds, as the last preflight check measured them. A speed is ignored if the run file has since
    /// moved its rank to another host or device.
    void setCheckedRanks(std::vector<CheckedRank> ranks);

private:
    /// Sets each replica's `weight` to its measured speed. The result is empty if any speed is unknown.
    [[nodiscard]] std::vector<ShareBar::Replica> weightedBySpeed(std::vector<ShareBar::Replica> replicas) const;
    [[nodiscard]] QString noteText(size_t replicaCount, bool isFixed) const;
    void splitBySpeed();
    void splitInFixedShares();
    void writeSharesOfBar();

    RunDocument& document_;
    OneOfInput* modeInput_;
    ShareBar* bar_;
    QLabel* note_;
    std::vector<CheckedRank> checkedRanks_;
    bool barShowsSpeeds_ = false;
};

} // namespace paceline
