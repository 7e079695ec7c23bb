"""What the gateway itself does, apart from its agents: its set keys and its automations."""

import json

from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import raised_risk
from clawc.model.keys.table import key_text
from clawc.model.patterns.credentials import shown_rule
from clawc.workflows.report.sheet import Cell, Foreign, Paragraph, Section, Table, Tone, with_code


def gateway_section(deployment: Deployment) -> Section:
    rows = []
    for path, setting in deployment.open_settings.items():
        rule = raised_risk(path, setting.value, deployment.target)
        rows.append(
            [
                Cell((Foreign(key_text(path)),)),
                Cell((Foreign(json.dumps(setting.value, ensure_ascii=False)),)),
                Cell(with_code(rule.effect), Tone.WIDE) if rule else Cell(()),
            ]
        )
    lead = (
        "These config keys differ from their safe values."
        if rows
        else "Every config key that clawc watches has its safe value."
    )
    table = [Table("findings", ("Key", "Value", "Risk"), rows)] if rows else []
    return Section("The gateway itself", [Paragraph((lead,)), *table])


def automation_table(deployment: Deployment) -> Table:
    rows = [
        [
            Cell((Foreign(job.name),)),
            Cell(("runs ", Foreign(shown_rule(job.rule))))
            if job.rule
            else Cell(("wakes ", Foreign(job.agent or ""), job.frequency)),
        ]
        for job in deployment.automations
    ]
    return Table("findings", ("Name", "What it does"), rows, "Automations, which run on a schedule")
