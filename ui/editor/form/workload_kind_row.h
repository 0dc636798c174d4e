#pragma once

#include "ui/editor/form/inputs.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// The row "What to train", which switches a run file between built-in layers, a pretrained model, a Python workload
/// and a torchrun script.
///
/// A switch takes the settings that the new kind has no use for out of the text. They are remembered for as long as the
/// file is open, and come back when the user switches back.
class WorkloadKindRow : public QWidget {
    Q_OBJECT

public:
    explicit WorkloadKindRow(RunDocument& document);
    void refresh();

private:
    void switchTo(WorkloadKind kind);
    /// Returns the text with a workload of this kind. It moves settings into and out of `removedSettings_`.
    [[nodiscard]] QString convertText(QString text, WorkloadKind kind);

    RunDocument& document_;
    OneOfInput* kindInput_;
    QLabel* note_;
    QString filePath_;                        ///< The file that `removedSettings_` came from.
    QMap<QString, YamlNode> removedSettings_; ///< They are stored by their keys.
    /// The whole text as it was when the user left each kind. Restoring it brings the comments back too, but it is
    /// valid only while the text equals `textAfterLastSwitch_`.
    QMap<WorkloadKind, QString> textByKind_;
    QString textAfterLastSwitch_;
};

} // namespace paceline
