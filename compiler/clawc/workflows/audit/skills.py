"""Checks that each allowed skill exists, shows which copy is used, and lists unused skills."""

from collections.abc import Iterator

from clawc.diagnostics.place import Key
from clawc.model.places import place_of
from clawc.model.risks.risk import Risk
from clawc.model.wording import first_few, name_text
from clawc.workflows.audit.finding import Finding, fact, failure, unchecked, warning
from clawc.workflows.audit.skill_files import SKILL_FILE, Skill
from clawc.workflows.audit.skill_folders import BUNDLED, CUSTODIAN, SkillFolders
from clawc.workflows.audit.subject import Subject

_SHIPPED_NAMED = 8


def check_skills(subject: Subject) -> Iterator[Finding]:
    folders, allowed = subject.skill_folders, set()
    yield from subject.widenings(lambda change: change.capability == "skills")
    yield from subject.accepted(Risk.ANY_SKILL)
    yield from unsearched(folders)
    for agent, posture in subject.policy.deployment.agents.items():
        if posture.skills and agent not in folders.roots:
            why = "the config lacks this agent, so its workspace is not known"
            yield unchecked(why, subject.config.key("agents"), "run `clawc apply`").of(agent)
            continue
        for name in allowed_names(subject, agent):
            allowed.add(name)
            yield from (finding.of(agent) for finding in _allowed(name, agent, subject))
    yield from _unused(folders, allowed)


def allowed_names(subject: Subject, agent: str) -> list[str]:
    skills, folders = subject.policy.deployment.agents[agent].skills, subject.skill_folders
    if not skills.every:
        return sorted(skills.listed)
    return [name for name in folders.names(agent) if loaded_copies(folders, agent, name)]


def loaded_copies(folders: SkillFolders, agent: str, name: str) -> list[Skill]:
    return [copy for copy in folders.copies(agent, name) if not copy.flaw]


def unsearched(folders: SkillFolders) -> Iterator[Finding]:
    for key in folders.unresolved:
        why = "this folder depends on the Gateway's working directory, or a variable not set here"
        yield unchecked(why, key, "write an absolute path, or set the variable")
    for root in folders.every_root:
        for folder, why in folders.scan(root).gaps.items():
            yield unchecked(f"{folder} was not searched for skills: {why}", Key(str(folder)))


def _allowed(name: str, agent: str, subject: Subject) -> Iterator[Finding]:
    copies = loaded_copies(subject.skill_folders, agent, name)
    if not copies:
        yield _missing(name, agent, subject)
        return
    winner, *shadowed = copies
    message = f"skill {name_text(name)} is {_copy_text(winner)}"
    if shadowed:
        message += f", and shadows {', '.join(map(_copy_text, shadowed))}"
    shadows = [_copy_data(copy) for copy in shadowed]
    yield fact(message, skill=name, **_copy_data(winner), shadows=shadows)
    for copy in subject.skill_folders.copies(agent, name):
        if copy.flaw:
            yield warning(f"OpenClaw skips {_copy_text(copy)}: {copy.flaw}")
    if switch := _switched_off(winner, subject):
        message = f"skill {name_text(name)} is allowed, but switched off"
        yield warning(message, switch, "change this key, or remove the skill from the policy")


def _missing(name: str, agent: str, subject: Subject) -> Finding:
    folders, meant, skill = subject.skill_folders, subject.policy.deployment, name_text(name)
    place = place_of(meant.agents[agent].places, "skills", name)
    for copy in folders.copies(agent, name):
        message = f"OpenClaw skips skill {skill} at {copy.folder}: {copy.flaw}"
        return failure(
            message,
            Key(str(copy.folder / SKILL_FILE)),
            "fix the skill, or remove it from the policy",
        )
    for root in folders.roots[agent]:
        scanned = folders.scan(root)
        if scanned.gaps or folders.unresolved:
            return unchecked(f"skill {skill} may be in a folder that was not searched", place)
        for other in (copy for copies in scanned.skills.values() for copy in copies):
            if other.folder.name == name:
                real = name_text(other.name)
                message = f"no skill is named {skill}: the one in {other.folder} is named {real}"
                return failure(
                    message, place, f"write `skills {real}`, the name in its front matter"
                )
    if name in folders.line.shipped:
        why = f"skill {skill} ships with OpenClaw or one of its plugins, but no copy was found"
        fix = (
            "put the `openclaw` that the Gateway runs on PATH, or enable the plugin and start a "
            "session"
        )
        return unchecked(why, place, fix)
    if any(node.publishes_skills for node in meant.nodes.values()):
        return unchecked(f"skill {skill} is not on this host, but a node may publish it", place)
    searched = ", ".join(str(root.path) for root in folders.roots[agent])
    fix = f"remove it from the policy, or install it in one of: {searched}"
    return failure(f"skill {skill} is not installed", place, fix)


def _switched_off(skill: Skill, subject: Subject) -> Key | None:
    section = subject.config["skills"]
    entry, bundled = section["entries"].child(skill.name), section.ids("allowBundled")
    if not entry.flag("enabled", True):
        return entry.key("enabled")
    is_left_out = skill.source == BUNDLED and bundled and skill.name not in bundled
    return section.key("allowBundled") if is_left_out else None


def _unused(folders: SkillFolders, allowed: set[str]) -> Iterator[Finding]:
    shipped = []
    for root in folders.every_root:
        for name, copies in sorted(folders.scan(root).skills.items()):
            if name in allowed:
                continue
            if root.source in (BUNDLED, CUSTODIAN):
                shipped.append(name)
                continue
            for copy in copies:
                message = f"no agent may use skill {name_text(name)}, {_copy_text(copy)}"
                yield fact(message, unused=[name], **_copy_data(copy))
    if shipped:
        named = first_few(shipped, _SHIPPED_NAMED)
        yield fact(
            f"no agent may use these bundled skills: {named}", unused=shipped, source=BUNDLED
        )


def _copy_text(skill: Skill) -> str:
    return f"the {skill.source} copy at {skill.folder}"


def _copy_data(skill: Skill) -> dict[str, str]:
    return {"source": skill.source, "folder": str(skill.folder)}
