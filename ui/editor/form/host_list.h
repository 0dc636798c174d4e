#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace paceline {

/// Edits `cluster.hosts`. Each host gets a form, which is made from the field table's rows for `cluster.hosts[]`.
class HostList : public QWidget {
    Q_OBJECT

public:
    HostList(RunDocument& document, const Theme& theme);
    void refresh();

private:
    QWidget* makeHostForm(qsizetype index);
    void addHost();

    RunDocument& document_;
    const Theme& theme_;
    QVBoxLayout* formsLayout_;
    QLabel* note_;
    QList<QWidget*> hostForms_;
};

} // namespace paceline
