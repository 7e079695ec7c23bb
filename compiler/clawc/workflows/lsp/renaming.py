"""Renames a level, a command set, people, an agent or a node in every file that shares it."""

from collections.abc import Sequence

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from clawc.language.resolve.identifiers import check_agent_id, check_node_names, check_people_name
from clawc.language.syntax.tree import Word
from clawc.language.tokens.expectations import Kind
from clawc.language.tokens.splitting import Role, Token
from clawc.model.wording import name_text, string_text
from clawc.workflows.lsp.document import Document, Name, name_of
from clawc.workflows.lsp.navigation import declarations_of, sharing
from clawc.workflows.lsp.view import View


def prepare_rename(view: View, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    _, word, (_, text) = _renamable(view, params)
    return types.PrepareRenamePlaceholder(view.range(word.span), text)


def rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit:
    document, word, name = _renamable(view, params)
    documents = sharing(view.workspace, document, name)
    new = params.new_name
    _check_new_name(name, Word(new, word.span), documents)
    return types.WorkspaceEdit(
        {
            view.workspace.uri_of(each.name): [
                view.edit(
                    token.span, (string_text if token.role is Role.STRING else name_text)(new)
                )
                for token in each.mentions[name]
            ]
            for each in documents
            if name in each.mentions
        }
    )


def _renamable(
    view: View, params: types.PrepareRenameParams | types.RenameParams
) -> tuple[Document, Token, Name]:
    workspace = view.workspace
    document, word = view.word(params.text_document, params.position)
    if not word or not (name := name_of(word)):
        raise _refusal(
            "only a level, a command set, a group of people, an agent or a node can be renamed"
        )
    if not declarations_of(workspace, document, name):
        raise _refusal(f"`{word.text}` is not declared")
    sharers = sharing(workspace, document, name)
    if any(name in each.mentions and workspace.is_standard(each) for each in sharers):
        raise _refusal(f"`{word.text}` belongs to the standard library")
    return document, word, name


def _check_new_name(old: Name, new: Word, documents: Sequence[Document]) -> None:
    kind = old[0]
    if not new.text.strip() or not new.text.isprintable() or '"' in new.text:
        raise _refusal("a name cannot be empty, or contain a quote or a control character")
    if new.text != old[1] and any((kind, new.text) in each.declared for each in documents):
        raise _refusal(f"`{new.text}` is already declared")
    faults = []
    if kind is Kind.AGENT:
        faults = list(check_agent_id(new))
    elif kind is Kind.NODE:
        faults = list(check_node_names([new]))
    elif kind is Kind.PEOPLE:
        faults = list(check_people_name(new))
    if faults:
        raise _refusal(f"{faults[0].message}; {faults[0].hint}")


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)
