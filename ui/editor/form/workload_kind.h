#pragma once

#include "ui/editor/form/inputs.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// Whether the forms offer a setting that the file doesn't give.
bool isOffered(const Field& field, const RunConfig& config);

/// Chooses between layers, a Python workload and a script. What only the last kind had a use for is taken out of the
/// text, and comes back with that kind for as long as the file is open.
class WorkloadKindRow : public QWidget {
    Q_OBJECT

public:
    explicit WorkloadKindRow(RunDocument& document);
    void refresh();

private:
    void choose(WorkloadKind kind);
    [[nodiscard]] QString withKind(QString text, WorkloadKind kind);

    RunDocument& document_;
    OneOfInput* kinds_;
    QLabel* note_;
    QString path_;
    QMap<QString, YamlNode> setAside_;
    QMap<WorkloadKind, QString> textAsLeft_; ///< Good while the text is `lastResult_`; it brings comments back too.
    QString lastResult_;
};

} // namespace paceline
