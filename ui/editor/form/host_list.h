#pragma once

#include "ui/editor/form/field_row.h"

class QVBoxLayout;

namespace paceline {

/// cluster.hosts: a form for each host, made from the field table.
class HostList : public QWidget {
    Q_OBJECT

public:
    HostList(RunDocument& document, const Theme& theme);
    void refresh();

private:
    QWidget* makeHost(qsizetype index);
    void addHost();

    RunDocument& document_;
    const Theme& theme_;
    QVBoxLayout* list_;
    QLabel* problem_;
    QList<QWidget*> hosts_;
};

} // namespace paceline
