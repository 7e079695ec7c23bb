"""The `set` lines that a policy needs to match a scratch Gateway's own config."""


def scratch_keys(scratch):
    """Return them for `gateway { … }`. The model's address changes with each `deploy`."""
    url = scratch.model.url + scratch.gateway.model_path
    return f'set models.providers.mock.baseUrl = "{url}"; set gateway.controlUi.enabled = false'
