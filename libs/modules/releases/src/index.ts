export * from './releases.module';
export * from './reviews/release-request.projection';
