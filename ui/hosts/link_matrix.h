#pragma once

#include "ui/hosts/host_card.h"

class QTableWidget;

namespace paceline {

/// The speed from each host to each other one, as the last check or its own measurement found it.
class LinkMatrix : public QWidget {
    Q_OBJECT

public:
    explicit LinkMatrix(const Theme& theme);

    /// The cards must last until the next call.
    void display(const QList<HostCard*>& cards);
    /// Takes a check's `links`, which are by the hosts' names in the run.
    void takeLinks(const QJsonArray& links);
    /// Stops measuring, and allows none, while that would disturb a check.
    void hold(bool held);

private:
    struct Link {
        std::optional<double> bytesPerSecond;
        QString failure = {};
    };

    [[nodiscard]] QList<const HostCard*> measurable() const;
    void measure();
    void stop();
    void refresh();
    void refreshTable(const QList<const HostCard*>& shown);

    const Theme& theme_;
    bool held_ = false;
    QList<HostCard*> cards_;
    QMap<std::pair<QString, QString>, Link> links_; ///< By the hosts' keys.
    QPushButton* measure_;
    QTableWidget* table_;
    QLabel* note_;
    DetachedTask task_;
};

} // namespace paceline
