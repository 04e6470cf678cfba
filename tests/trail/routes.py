"""Who may use each route. test_routes.py walks the URL table, and fails for a route that is missing here."""

# By the least role, as "METHOD path" under /api/v1/.
API = {
    "reader": """
        GET me/, GET tenant/, GET index/, GET search/, POST ask/, POST query/, POST check/, GET feed/
        GET pages/, GET pages/{slug}/, GET pages/{slug}/events/, GET pages/{slug}/mentions/
        GET claims/, GET claims/{anchor}/, GET events/, GET events/{pk}/, GET events/{pk}/diff/
        GET overview/, GET graph/, GET pages/{slug}/timeline/, GET pages/{slug}/diff/, GET claims/{anchor}/lineage/
        GET obligations/, POST answers/{pk}/feedback/
        GET notices/, GET notices/{pk}/, POST notices/{pk}/read/, POST notices/read/, GET notices/mail/
        PUT notices/mail/, GET follows/, POST follows/, DELETE follows/{pk}/, POST acknowledgements/{pk}/acknowledge/
    """,
    "editor": """
        GET status/, GET policy/, GET findings/, POST findings/{pk}/dismiss/, POST findings/{pk}/reopen/
        GET sources/, POST sources/, GET sources/{pk}/, PATCH sources/{pk}/, DELETE sources/{pk}/
        GET revisions/{pk}/, PATCH revisions/{pk}/, GET revisions/{pk}/text/, GET revisions/{pk}/location/
        GET revisions/{pk}/coverage/, GET revisions/{pk}/briefing/
        GET candidates/, GET candidates/{pk}/, POST candidates/{pk}/approve/, POST candidates/{pk}/reject/
        POST candidates/{pk}/undo/, POST candidates/decide/, GET policy/history/, POST policy/dry-run/
        GET candidates/substitutions/
        GET changesets/, GET changesets/{pk}/, POST changesets/{pk}/approve/, POST changesets/{pk}/reject/
        POST changesets/{pk}/undo/
        GET pages/{slug}/sections/, POST pages/{slug}/rewrite/, POST pages/{slug}/pin/
        POST pages/{slug}/add/, POST pages/{slug}/rename/, POST pages/{slug}/merge/, POST pages/{slug}/split/
        POST claims/{anchor}/correct/, POST claims/{anchor}/remove/, POST claims/{anchor}/move/
        POST claims/{anchor}/resolve/
        POST events/{pk}/undo/, GET answers/overtaken/, POST answers/{pk}/file/
        POST events/{pk}/restore/, POST candidates/{pk}/correct/, GET report/, GET revisions/{pk}/original/
        POST sources/{pk}/hidden/, POST sources/{pk}/approved/, POST sources/{pk}/join/, GET pages/{slug}/rejections/
        POST sources/{pk}/retry/, POST sources/{pk}/assign/, GET sources/{pk}/retraction/
        POST lint/, GET vault/, GET urls/, POST urls/, GET urls/{pk}/, DELETE urls/{pk}/, POST urls/{pk}/fetch/
        POST mirror/plan/, POST mirror/take/, POST mirror/remove/, POST mirror/report/
        GET groups/, PUT sources/{pk}/access/, GET folders/, PUT folders/access/
        GET model/estimate/, GET feedback/, POST feedback/{pk}/settle/, GET changesets/{pk}/team-checks/
        GET team-checks/, POST team-checks/, GET team-checks/{pk}/, DELETE team-checks/{pk}/
        GET acknowledgements/, POST acknowledgements/, GET acknowledgements/{pk}/, POST acknowledgements/{pk}/remind/
        GET acknowledgements/{pk}/export/
    """,
    "admin": """
        PUT policy/, POST sources/{pk}/promote/
        PATCH tenant/, GET quotas/, GET audit/, GET audit/export/
        POST groups/, GET groups/{pk}/, PUT groups/{pk}/, DELETE groups/{pk}/
        GET connections/, POST connections/, POST connections/test/, POST connections/{pk}/sync/
        GET connections/{pk}/, PATCH connections/{pk}/, DELETE connections/{pk}/
        GET members/, PUT members/{pk}/, DELETE members/{pk}/
        GET invitations/, POST invitations/, DELETE invitations/{pk}/
        GET keys/, POST keys/, DELETE keys/{pk}/
        GET tenant/export/, POST sources/{pk}/erase/
        GET model/, PATCH model/, POST model/test/, POST model/recompile/, GET model/usage/
        GET webhooks/, POST webhooks/, GET webhooks/{pk}/, DELETE webhooks/{pk}/, GET webhooks/{pk}/deliveries/
        POST webhooks/{pk}/test/, POST webhooks/{pk}/retry/
    """,
    "owner": "POST tenant/delete/, POST tenant/restore/",
}

# By the least role, as the names of the routes under /t/SLUG/. A role holds for every method.
SCREENS = {
    "reader": """
        index, page, mentions, history, claim, ask, log, event
        pages, backlinks, compare, flagged, graph, graph-data, search, suggest, titles, put-question, answer
        write-answer, obligations, give-feedback, wiki-health
        notices, notice, read-notices, read-notice, set-mailing, follow-page, follow-source, unfollow
        acknowledgement, acknowledge
        view-as-oneself, settings, leave, keys, create-key, revoke-key
    """,
    "editor": """
        sources, upload, source, retract, revision, revision-text, briefing
        review, changeset, candidate, decide-changeset, decide-candidate, dismiss, reopen, file-answer
        hidden-parts, approve-draft, join, check
        paste, revise, retry, assign, configure, retraction, redate, original, report, report-csv
        decided, decide-selection, undo-changeset, undo-candidate, item, echoes, correct-item
        edit-article, rewrite-section, pin-section
        edit-page, add-claim, rename-page, merge-page, split-page, restore, undo-event
        edit-claim, correct-claim, move-claim, remove-claim, resolve-dispute
        obligations-csv, findings, overtaken, policy, policy-history
        feedback, settle-feedback, team-checks, new-team-check, keep-team-check, remove-team-check
        ask-acknowledgements, acknowledgements, acknowledgers, remind, acknowledgements-csv
        folders, folder-access, source-access
        lint, vault, urls, follow-url, fetch-url, unfollow-url
    """,
    "admin": """
        set-policy, promote
        model, configure-model, test-model, recompile, model-usage
        webhooks, webhook, test-webhook, retry-webhook, remove-webhook
        configure-tenant, members, set-role, remove-member, invite, withdraw-invitation, audit, audit-export
        connections, new-connection, connect, test-connection
        connection, change-connection, sync-connection, disconnect
        groups, create-group, save-group, delete-group, view-as
        export-tenant, erase
    """,
    "owner": "delete-tenant, restore-tenant",
}

# The routes that belong to no tenant, by their pattern.
ELSEWHERE = {
    "anyone": """
        healthz, readyz, metrics, api/v1/docs/, api/v1/schema/, api/(?:.*/)?
        sign-in/, sign-up/, sign-out/, sign-in/{user_id}/{token}/, join/{slug}/{token}/
        accounts/login/, accounts/logout/, accounts/signup/, accounts/inactive/, accounts/login/code/confirm/
        accounts/confirm-email/, accounts/confirm-email/{key}/, accounts/2fa/authenticate/
        accounts/password/reset/, accounts/password/reset/done/
        accounts/password/reset/key/{uidb36}-{key}/, accounts/password/reset/key/done/
        accounts/3rdparty/login/cancelled/, accounts/3rdparty/login/error/, accounts/3rdparty/signup/
        accounts/social/login/cancelled/, accounts/social/login/error/, accounts/social/signup/
        accounts/social/connections/
    """,
    "signed in": """
        /, accounts/, accounts/organisations/, accounts/email/, accounts/3rdparty/
        accounts/password/change/, accounts/password/set/
        accounts/reauthenticate/, accounts/reauthenticate/code/, accounts/reauthenticate/code/confirm/
        accounts/2fa/, accounts/2fa/reauthenticate/, accounts/2fa/totp/activate/, accounts/2fa/totp/deactivate/
        accounts/2fa/recovery-codes/, accounts/2fa/recovery-codes/generate/, accounts/2fa/recovery-codes/download/
    """,
    "any key": "mcp/?",
}
