#pragma once

#include "ui/editor/form/inputs.h"
#include "ui/editor/form/share_bar.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// Whether the work is split by measured speed or in fixed shares, and the bar that shows the split.
class ShareEditor : public QWidget {
    Q_OBJECT

public:
    ShareEditor(RunDocument& document, const Theme& theme);
    void refresh();
    /// Samples per second, by a rank's number and its host/device: "0 here/cpu:0".
    void setSpeeds(QMap<QString, double> speeds);

private:
    void splitBySpeed();
    void fixShares(bool asInTheBar);

    RunDocument& document_;
    OneOfInput* split_;
    ShareBar* bar_;
    QLabel* note_;
    QMap<QString, double> speeds_;
    bool measured_ = false; ///< The bar shows speeds.
};

} // namespace paceline
