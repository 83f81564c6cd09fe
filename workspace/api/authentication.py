from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from workspace.credentials import token_holder
from workspace.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user = token_holder(key)
        if user is None:
            raise AuthenticationFailed("This token is not valid.")
        return user, self.keyword
