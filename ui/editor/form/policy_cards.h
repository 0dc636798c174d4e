#pragma once

#include "ui/editor/form/inputs.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// Chooses `ddp.policy`. Each policy has a card, with a sketch of how a fast and a slow rank spend their time under it.
class PolicyCards : public QWidget {
    Q_OBJECT

public:
    PolicyCards(RunDocument& document, const Theme& theme);
    void refresh();

private:
    void writePolicy(const QString& policy);

    RunDocument& document_;
    OneOfInput* cards_;
    QLabel* problemNote_;
};

} // namespace paceline
