"""The API's part of the settings."""

# drf-spectacular is no installed app, so that only whoever asks for the schema imports it.
APPS = ["webapp.api", "rest_framework", "drf_spectacular_sidecar"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["webapp.api.access.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "webapp.api.openapi.CallSchema",
    "UNICODE_JSON": False,  # An error may quote input that is not valid Unicode.
    "EXCEPTION_HANDLER": "webapp.api.errors.handle",
}
